std = "luajit"
max_line_length = 120
unused_args = true
exclude_files = { "target", "lua/annotations", "hosts/desktop/tests/fixtures" }
read_globals = { "newproxy", "socket" }

-- Scripts may add fields to the classes, which the annotations list.
globals = {}
for name in io.open("lua/annotations/moai.lua"):read("*a"):gmatch("\n(MOAI%w+) = ") do
  globals[#globals + 1] = name
end

-- These scripts are kept as they were when Moai 1.5 ran them, unused names included.
files["hosts/desktop/tests/conformance"] = { ignore = { "211", "631" }, read_globals = { "Marker" } }
files["hosts/desktop/bench/love-*"] = { globals = { "love" } }
