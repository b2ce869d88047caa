local _, private = ...
local native = private.toolsNative

---The action tree and the node graph as text for Graphviz's `dot`. An object's `name` field is shown with its class.
---@class moai.graphviz
local graphviz = {}

---Returns the action tree, with where each coroutine has got to and what it waits for.
---@return string dot
function graphviz.actionTree() return native.actionTree() end

---Returns the nodes that have links, or only those that are joined to one node.
---@param node? MOAINode
---@return string dot
function graphviz.nodeGraph(node) return native.nodeGraph(node) end

return graphviz
