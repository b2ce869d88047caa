-- A column that scrolls. Only the children that are in view are placed and drawn.
local private, options, widgets, Column = ...

local ipairs, floor, max, min = ipairs, math.floor, math.max, math.min

local DEFAULT_LINES = 8

local List = widgets.class("list", { scroll = options.number }, Column)
List.scroll, List.isList = 0, true

function List:build()
  Column.build(self)
  self.track, self.thumb = self:addPart "track", self:addPart "fill"
  self.window, self.shownChildren = private.MOAIScissorRect.new(), {}
end

---@param room number
---@return number width, number height
function List:measure(room)
  local _, gap = self:getSpacing()
  self.barWidth = max(floor(self.theme.lineHeight / 2), 4)
  local width, height = Column.measure(self, room - self.barWidth - gap)
  local top = 0
  for position, child in ipairs(self.visibleChildren) do
    child.top, child.position, top = top, position, top + child.neededHeight + gap
  end
  return width + self.barWidth + gap, min(height, DEFAULT_LINES * self.theme.lineHeight)
end

-- Returns the position of the last child that begins at or above a place.
---@param children table[]
---@param top number
---@return integer
local function childAt(children, top)
  local low, high = 1, #children
  while low < high do
    local middle = floor((low + high + 1) / 2)
    if children[middle].top <= top then low = middle else high = middle - 1 end
  end
  return low
end

function List:arrange()
  if self.background then widgets.put(self.background, self.x, self.y, self.w, self.h) end
  local padding, gap = self:getSpacing()
  local children, height = self.visibleChildren, max(self.h - 2 * padding, 1)
  local reach = max(self.length - height, 0)
  self.scroll, self.viewHeight, self.reach = max(min(self.scroll, reach), 0), height, reach
  self.window:setRect(self.x, self.y + padding, self.x + self.w, self.y + padding + height)
  self.window:setScissorRect(self.clip)

  local first, last = childAt(children, self.scroll), min(childAt(children, self.scroll + height), #children)
  for _, child in ipairs(self.shownChildren) do
    if child.parent == self and (child.position < first or child.position > last) then child:hide() end
  end
  self.shownChildren = { unpack(children, first, last) }
  local width = self.w - 2 * padding - (reach > 0 and self.barWidth + gap or 0)
  for _, child in ipairs(self.shownChildren) do
    self:placeChild(child, padding + child.top - floor(self.scroll), child.neededHeight, width, self.window)
  end

  self.barLeft = self.x + self.w - padding - self.barWidth
  self.thumbHeight = max(height * height / max(self.length, 1), self.barWidth)
  local travelled = (height - self.thumbHeight) * self.scroll / max(reach, 1)
  widgets.put(self.track, self.barLeft, self.y + padding, self.barWidth, height)
  widgets.put(self.thumb, self.barLeft, self.y + padding + travelled, self.barWidth, self.thumbHeight)
  self.track:setVisible(reach > 0)
  self.thumb:setVisible(reach > 0)
end

-- Returns whether it has moved.
---@param scroll number
---@return boolean
function List:scrollTo(scroll)
  local old = self.scroll
  self.scroll = scroll
  if self.isShown then self:arrange() end
  return self.scroll ~= old
end

---@param top number within its content
---@param height number
function List:reveal(top, height) self:scrollTo(min(max(self.scroll, top + height - self.viewHeight), top)) end

-- Only its bar takes the pointer.
---@param x number
---@return boolean
function List:isDraggedAt(x) return self.reach > 0 and x >= self.barLeft end

---@param _ number
---@param y number
function List:drag(_, y)
  local top = y - self.y - self:getSpacing() - self.thumbHeight / 2
  self:scrollTo(self.reach * top / max(self.viewHeight - self.thumbHeight, 1))
end

return List
