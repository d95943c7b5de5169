// Writes THIRD-PARTY-NOTICES.txt: the licence texts of all that is compiled or bundled into Holdpoint, on any system.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "x86_64-pc-windows-msvc",
  "aarch64-apple-darwin",
];
const runCargo = (...args) =>
  execFileSync("cargo", [...args, "--locked"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });

function listCrates() {
  const options = [
    "--package=holdpoint",
    "--edges=normal,no-proc-macro",
    "--prefix=none",
  ];
  const tree = runCargo(
    "tree",
    ...options,
    ...TARGETS.map((target) => `--target=${target}`),
  );
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  return JSON.parse(
    runCargo(
      "metadata",
      "--format-version=1",
      ...TARGETS.map((target) => `--filter-platform=${target}`),
    ),
  )
    .packages.filter(
      ({ name, version, source }) =>
        source && linked.has(`${name} v${version}`),
    )
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
}

function listNpmPackages() {
  return Object.entries(
    JSON.parse(readFileSync("package-lock.json", "utf8")).packages,
  )
    .filter(
      ([directory, { dev, devOptional, optional }]) =>
        directory && !dev && !devOptional && !optional,
    )
    .map(([directory, { version, license }]) => ({
      name: directory.split("node_modules/").at(-1),
      version,
      license,
      directory,
    }));
}

function readLicenceText({ directory, license, authors = [], repository }) {
  const entries = readdirSync(directory, { withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  let files = entries
    .map(({ name }) => name)
    .filter((name) =>
      /^((un)?licen[cs]e|copying|copyright|notice)/i.test(name),
    );
  // Where a package offers a choice, we take MIT.
  if (!/ AND /.test(license) && files.some((name) => /mit/i.test(name)))
    files = files.filter((name) => !/apache/i.test(name));
  const texts = files
    .sort()
    .map((name) =>
      readFileSync(join(directory, name), "utf8").replaceAll("\r", "").trim(),
    );
  const credit = [
    authors.length && `Authors: ${authors.join(", ")}`,
    repository && `Source: ${repository}`,
  ].filter(Boolean);
  return (
    texts.join("\n\n") ||
    [
      `The package holds no licence file. The standard text of ${license} applies.`,
      ...credit,
    ].join("\n")
  );
}

const byText = new Map();
for (const dependency of [...listCrates(), ...listNpmPackages()]) {
  const { name, version, license, repository } = dependency;
  const text = readLicenceText(dependency);
  // The MPL asks us to say where the source is.
  const source = license.includes("MPL") ? `, source at ${repository}` : "";
  byText.set(text, [
    ...(byText.get(text) ?? []),
    `${name} ${version} (${license})${source}`,
  ]);
}
const sections = [...byText].map(
  ([text, users]) =>
    `${"=".repeat(80)}\n${users.join("\n")}\n${"-".repeat(80)}\n${text}\n`,
);
const preface =
  "Holdpoint includes the following software, and SQLite, which is in the public domain.\n";
writeFileSync("THIRD-PARTY-NOTICES.txt", [preface, ...sections].join("\n"));
