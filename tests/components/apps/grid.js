import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const holder = document.querySelector("#app");
holder.style.height = "300px";
createGrid(holder, {
  columnDefs: [{ field: "plot" }, { field: "yield" }],
  rowData: Array.from({ length: 10_000 }, (_, row) => ({ plot: `Plot ${row}`, yield: 10_000 - row })),
  rowHeight: 30,
  onCellClicked: ({ value }) => window.log.push(value),
});
