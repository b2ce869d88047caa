-- Finds where the focus goes. It follows the tree of rows and columns, so it needs no widget to be in view.
local ipairs = ipairs

local focus = {}

-- Returns the first control within a widget, or the last.
---@param widget table
---@param direction -1|1
---@return table?
function focus.firstIn(widget, direction)
  if not (widget.visible and widget.enabled) then return nil end
  if widget.isControl then return widget end
  local children = widget.children
  for position = direction > 0 and 1 or #children, direction > 0 and #children or 1, direction do
    local found = focus.firstIn(children[position], direction)
    if found then return found end
  end
  -- A list of labels takes the focus itself, so that keys can scroll it.
  return widget.isList and (widget.reach or 0) > 0 and widget or nil
end

---@param widget table
---@return integer
local function positionOf(widget)
  for position, child in ipairs(widget.parent.children) do
    if child == widget then return position end
  end
  return 0
end

-- Returns the next control along an axis, which is that of rows if `isAcross`, and either if that is nil. After the
-- last comes the first.
---@param from table
---@param direction -1|1
---@param isAcross boolean?
---@return table?
function focus.next(from, direction, isAcross)
  local widget, outermost, column = from, nil, nil
  while widget.parent do
    local box, position = widget.parent, positionOf(widget)
    if isAcross == nil or (box.isRow == true) == isAcross then
      outermost = box
      for other = position + direction, direction > 0 and #box.children or 1, direction do
        local sibling = box.children[other]
        -- In a grid of like rows, the focus stays in its column.
        local isAlike = column and sibling.isRow == widget.isRow and sibling.visible and sibling.enabled
        local twin = isAlike and sibling.children[column]
        local isCrossed = isAcross ~= nil and (sibling.isRow == true) ~= isAcross
        local found = twin and focus.firstIn(twin, direction) or focus.firstIn(sibling, isCrossed and 1 or direction)
        if found then return found end
      end
      column = nil
    else
      column = position
    end
    widget = box
  end
  return outermost and focus.firstIn(outermost, direction)
end

-- Returns whether a widget is still one that the player can reach in a menu.
---@param widget table
---@param menu table
---@return boolean
function focus.isReachable(widget, menu)
  local ancestor = widget
  while ancestor and ancestor.visible and ancestor.enabled do ancestor = ancestor.parent end
  return not ancestor and widget.menu == menu
end

return focus
