import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

document.querySelector("#app").innerHTML = '<input aria-label="Sowing day">';
flatpickr("#app input", { defaultDate: "2031-04-09", onChange: (_, day) => window.log.push(day) });
