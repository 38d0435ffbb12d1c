// OpenClaw takes a prompt only as an argument, which is limited in length, is shown to every user
// of the machine and, on Windows, passes through a shell. Node runs this first, and moves the
// prompt from stdin into the arguments within the process.
if (process.env.MEMLENS_PROMPT_ON_STDIN && process.argv.includes("infer")) {
  delete process.env.MEMLENS_PROMPT_ON_STDIN;
  process.argv.push(`--prompt=${require("node:fs").readFileSync(0, "utf8")}`);
}
