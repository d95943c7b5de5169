// Third-party React widgets, one for each path. Each tells the server what it was given.
import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogTitle,
  FormControlLabel,
  MenuItem,
  TextField,
} from "@mui/material";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";
import { List } from "react-window";

const record = (text) => fetch(`/records/${encodeURIComponent(text)}`);
const FRUIT = ["Apple", "Apricot", "Fig", "Quince"];
const options = FRUIT.map((label) => ({ label, value: label.toLowerCase() }));
const search = (text) =>
  fetch("/search").then(() =>
    options.filter(({ label }) => label.includes(text)),
  );

const Selects = () => (
  <>
    <Select
      aria-label="Fruit"
      options={options}
      onChange={({ value }) => record(value)}
    />
    <Select
      aria-label="Basket"
      options={options}
      isMulti
      onChange={(all) => record(all.map(({ value }) => value))}
    />
    <Select
      aria-label="Plain"
      options={options}
      isSearchable={false}
      onChange={({ value }) => record(value)}
    />
    <AsyncSelect
      aria-label="Remote"
      loadOptions={search}
      onChange={({ value }) => record(value)}
    />
  </>
);

const Row = ({ index, style }) => (
  <div style={style}>
    <span>Parcel {index}.</span>{" "}
    <button onClick={() => record(index)}>Show</button>
  </div>
);

const Parcels = () => (
  <List
    style={{ height: 400 }}
    rowComponent={Row}
    rowCount={200}
    rowHeight={30}
    rowProps={{}}
  />
);

function Material() {
  const [open, setOpen] = useState(false);
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Button onClick={() => (record("opened"), setOpen(true))}>Details</Button>
      <Dialog open={open} onClose={() => setOpen(false)}>
        <DialogTitle>About this parcel</DialogTitle>
        <DialogActions>
          <Button onClick={() => record("tracked")}>Track</Button>
          <Button onClick={() => setOpen(false)}>Cancel</Button>
        </DialogActions>
      </Dialog>
      <DatePicker
        label="Arrival"
        referenceDate={dayjs("2031-03-01")}
        onChange={(day) =>
          day?.year() > 2000 && record(day.format("YYYY-MM-DD"))
        }
      />
      <TextField
        select
        label="Fruit"
        defaultValue="Apple"
        onChange={({ target }) => record(target.value)}
      >
        {FRUIT.map((name) => (
          <MenuItem key={name} value={name}>
            {name}
          </MenuItem>
        ))}
      </TextField>
      <Autocomplete
        options={FRUIT}
        onChange={(_, name) => record(name)}
        renderInput={(all) => <TextField {...all} label="Jam" />}
      />
      <FormControlLabel
        label="Wrap"
        control={<Checkbox onChange={({ target }) => record(target.checked)} />}
      />
    </LocalizationProvider>
  );
}

const Widget = { "/select": Selects, "/list": Parcels, "/material": Material }[
  location.pathname
];
createRoot(document.querySelector("#app")).render(<Widget />);
