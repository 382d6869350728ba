"""A folder that is dropped on the page loses what `sttt submit` would leave out."""

# A test cannot drag a folder, so it gives the entries that a browser would.
PATHS_KEPT = """async (tree) => {
  const { droppedFiles } = await import(new URL("net/hand-ins.js", MAIN));
  const entry = (name, content, above) => {
    const fullPath = `${above}/${name}`;
    if (typeof content === "string")
      return { name, fullPath, isFile: true, file: (give) => give(new File([content], name)) };
    const children = Object.entries(content).map(([key, each]) => entry(key, each, fullPath));
    const readEntries = (give) => give(children.splice(0));
    return { name, fullPath, createReader: () => ({ readEntries }) };
  };
  const items = [{ webkitGetAsEntry: () => entry("mine", tree, "") }];
  return (await droppedFiles({ items })).map(([path]) => path);
}""".replace("MAIN", """document.querySelector("script[type=module]").src""")


def test_what_tools_have_made_is_left_out(server, visit):
    lock = '{"packages": {"node_modules/jest": {"dev": true}, "node_modules/dice": {}}}'
    tree = {
        "package-lock.json": lock,
        "node_modules": {"jest": {"a.js": ""}, "dice": {"a.js": ""}},
        "c": {"CMakeLists.txt": "", "CMakeCache.txt": ""},
        "out": {"CMakeCache.txt": "", "a.c": ""},
        ".git": {"HEAD": ""},
    }
    kept = ["package-lock.json", "node_modules/dice/a.js", "c/CMakeLists.txt", "c/CMakeCache.txt"]
    assert visit(server, "/").evaluate(PATHS_KEPT, tree) == [f"mine/{path}" for path in kept]
