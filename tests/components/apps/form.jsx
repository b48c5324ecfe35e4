import * as Dialog from "@radix-ui/react-dialog";
import { createRoot } from "react-dom/client";
import { Controller, useForm } from "react-hook-form";
import { IMaskInput } from "react-imask";
import Select from "react-select";

const CROPS = ["Beans", "Kale", "Leeks"].map((label) => ({ label, value: label.toLowerCase() }));

function Order() {
  const { register, control, handleSubmit, formState } = useForm({ defaultValues: { name: "Nobody", phone: "" } });
  return (
    <form onSubmit={handleSubmit((values) => window.log.push(values))}>
      <label>
        Name <input {...register("name", { required: true })} />
      </label>
      {formState.errors.name && <p role="alert">A name is needed</p>}
      <Controller
        name="phone"
        control={control}
        render={({ field }) => (
          <IMaskInput
            aria-label="Phone"
            mask="+{1} (000) 000-0000"
            unmask
            value={field.value}
            onAccept={field.onChange}
          />
        )}
      />
      <label>
        <input type="checkbox" {...register("gift")} /> Gift
      </label>
      <select aria-label="Size" {...register("size")}>
        <option>Small</option>
        <option>Large</option>
      </select>
      <button type="submit">Order</button>
    </form>
  );
}

function Cancel() {
  return (
    <Dialog.Root>
      <Dialog.Trigger>Cancel order</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0006" }} />
        <Dialog.Content style={{ position: "fixed", top: "40%", left: "40%", background: "white" }}>
          <Dialog.Title>Really cancel?</Dialog.Title>
          <Dialog.Description>This cannot be undone.</Dialog.Description>
          <Dialog.Close onClick={() => window.log.push("kept")}>Keep it</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

createRoot(document.querySelector("#app")).render(
  <>
    <Order />
    <Select aria-label="Crop" options={CROPS} onChange={({ value }) => window.log.push(value)} />
    <Select aria-label="Spare" isSearchable={false} options={CROPS} onChange={({ label }) => window.log.push(label)} />
    <Cancel />
  </>,
);
