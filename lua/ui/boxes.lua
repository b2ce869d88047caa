-- Rows and columns.
local _, options, widgets = ...

local ipairs, max, release, remove = ipairs, math.max, widgets.release, table.remove

local SHARES = { start = 0, center = 0.5, ["end"] = 1 }

---A row, a column or a list. It takes its children in the list part of its options.
---@class moai.ui.Box: moai.ui.Widget
---@field gap? number
---@field padding? number
---@field panel? boolean # It has a background, and padding.
---@field align? "stretch"|"start"|"center"|"end" # Where its children lie across it. `"stretch"` by default.
---@field justify? "start"|"center"|"end" # Where they lie along it, if none grows.
---@field children moai.ui.Widget[]
local Box = widgets.class("box", {
  gap = options.size, padding = options.size, panel = options.boolean, justify = options.oneOf(SHARES),
  align = options.oneOf(options.join(SHARES, { stretch = true })),
})

---Adds a child at the end, or at a position.
---@param child moai.ui.Widget
---@param position? integer
function Box:add(child, position)
  options.expect(self.className, "child", widgets.WIDGET, child)
  if position then options.expect("add", "position", options.count, position) end
  widgets.checkChild(self, child)
  table.insert(self.children, math.min(position or math.huge, #self.children + 1), child)
  child.parent = self
  child:attach(self.menu)
  self:invalidate()
end

---Removes a child.
---@param child moai.ui.Widget
function Box:remove(child)
  for position = #self.children, 1, -1 do
    if self.children[position] == child then release(remove(self.children, position)) end
  end
  self:invalidate()
end

---Replaces all its children. An entry that is false is left out.
---@param children (moai.ui.Widget|false)[]
function Box:setChildren(children)
  options.expect("setChildren", "children", options.table, children)
  for _, child in ipairs(self.children) do release(child) end
  self.children = {}
  -- The list may have holes, of any length.
  local positions = {}
  for position, child in pairs(children) do
    if type(position) == "number" and child then positions[#positions + 1] = position end
  end
  table.sort(positions)
  for _, position in ipairs(positions) do self:add(children[position] --[[@as moai.ui.Widget]]) end
  self:invalidate()
end

function Box:build() self.background = self.panel and self:addPart "panel" end

---@return number padding, number gap
function Box:getSpacing()
  return self.padding or self.panel and 2 * self.theme.padding + 1 or 0, self.gap or self.theme.gap
end

-- Returns the most that a child of a row may be wide. Narrow children get all that they need, and the others share the
-- rest equally.
---@param room number for all children
---@param children table[]
---@return number
function Box:shareOf(room, children)
  local widths = {}
  for _, child in ipairs(children) do
    local width = child:measureAndCache(math.huge, self.level + 1, self.isUsable)
    if child.width then room = room - width else widths[#widths + 1] = width end
  end
  table.sort(widths)
  for position, width in ipairs(widths) do
    local share = room / (#widths - position + 1)
    if width > share then return share end
    room = room - width
  end
  return math.huge
end

---@param room number
---@return number width, number height
function Box:measure(room)
  local padding, gap = self:getSpacing()
  local along, across, shown = -gap, 0, {}
  for _, child in ipairs(self.children) do
    if child.visible then shown[#shown + 1] = child else child:hide() end
  end
  local share = room - 2 * padding
  if self.isRow then share = self:shareOf(share - gap * (#shown - 1), shown) end
  for _, child in ipairs(shown) do
    local width, height = child:measureAndCache(max(share, self.theme.lineHeight), self.level + 1, self.isUsable)
    along, across = along + gap + (self.isRow and width or height), max(across, self.isRow and height or width)
  end
  self.visibleChildren, self.length = shown, max(along, 0)
  along, across = self.length + 2 * padding, across + 2 * padding
  if self.isRow then return along, across end
  return across, along
end

-- Places a child that begins at `start` along the box, and may take `room` across it.
---@param child table
---@param start number
---@param length number
---@param room number
---@param clip MOAIScissorRect?
function Box:placeChild(child, start, length, room, clip)
  local padding, isFixed = self:getSpacing(), child[self.isRow and "height" or "width"]
  local share = SHARES[self.align] or isFixed and 0.5
  local size = share and (self.isRow and child.neededHeight or child.neededWidth) or room
  local side = padding + (share or 0) * (room - size)
  if self.isRow then return child:place(self.x + start, self.y + side, length, size, clip) end
  child:place(self.x + side, self.y + start, size, length, clip)
end

function Box:arrange()
  if self.background then widgets.put(self.background, self.x, self.y, self.w, self.h) end
  local padding, gap = self:getSpacing()
  local along, across, growth = self.isRow and self.w or self.h, self.isRow and self.h or self.w, 0
  for _, child in ipairs(self.visibleChildren) do growth = growth + (child.grow or 0) end
  local spare = max(along - 2 * padding - self.length, 0)
  local start = padding + (growth == 0 and spare * (SHARES[self.justify] or 0) or 0)
  for _, child in ipairs(self.visibleChildren) do
    local length = (self.isRow and child.neededWidth or child.neededHeight)
      + (growth > 0 and spare * (child.grow or 0) / growth or 0)
    self:placeChild(child, start, length, across - 2 * padding, self.clip)
    start = start + length + gap
  end
end

local boxes = { row = widgets.class("row", {}, Box), column = widgets.class("column", {}, Box) }
boxes.row.isRow = true
return boxes
