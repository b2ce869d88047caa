-- Runs the source that page.lua has given it, and keeps its results.
local name, source = unpack(arg)
package.loaded.results = { assert(loadstring(source, "=" .. name))() }
