std = "luajit"
max_line_length = 120
unused_args = true
exclude_files = { "target", "lua/annotations", "tests/fixtures" }
read_globals = { "lfs", "newproxy", "socket", "utf8" }

-- Scripts may add fields to the classes, which the annotations list.
globals = {}
for name in io.open("lua/annotations/moai.lua"):read("*a"):gmatch("\n(MOAI%w+) = ") do
  globals[#globals + 1] = name
end

-- Built-in Lua has an environment of its own. See lua/boot/environment.lua.
files["lua"] = { globals = { "gameGlobals" }, not_globals = { "_G" } }
files["lua/boot/environment.lua"] = { globals = { "_G" } }

-- These scripts are kept as they were when Moai 1.5 ran them, unused names included.
files["tests/conformance"] = { ignore = { "211", "631" }, read_globals = { "Marker" } }
files["tests/bench/love-*"] = { globals = { "love" } }
files["tests/bench/**/love"] = { globals = { "love", "scene" } }
files["tests/bench/pairs/*.love.lua"] = { read_globals = { "love", "scene" } }
