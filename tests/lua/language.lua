-- The language and its library, instruction by instruction. The web has an interpreter of its own, which must give
-- what LuaJIT's gives.
package.path = "../?.lua"
