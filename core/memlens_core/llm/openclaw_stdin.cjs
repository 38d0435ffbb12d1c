// OpenClaw takes a prompt only as an argument, which is limited in length, is shown to every user
// of the machine and, on Windows, passes through a shell. Node runs this first, and moves the
// prompt from stdin into the arguments within the process.
const option = process.env.MEMLENS_STDIN_OPTION;
if (option && process.argv.includes("--json")) {
  delete process.env.MEMLENS_STDIN_OPTION;
  process.argv.push(`${option}=${require("node:fs").readFileSync(0, "utf8")}`);
}
