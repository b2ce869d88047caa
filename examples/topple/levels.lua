local pieces = require "pieces"

---Two posts and a lintel.
---@param x number
---@param y number
---@param width integer
---@return number top
local function arch(x, y, width)
  pieces.plank(x - width / 2 + 10, y, 14, 70)
  pieces.plank(x + width / 2 - 10, y, 14, 70)
  pieces.plank(x, y + 70, width, 14)
  return y + 84
end

---Each builds a level.
---@type fun()[]
return {
  function()
    local top = arch(720, 0, 130)
    pieces.grump(720, top)
    pieces.grump(720, arch(720, top, 100))
  end,
  function()
    pieces.seesaw(600, 90, 200)
    pieces.grump(525, 104)
    pieces.grump(675, 104)
    pieces.grump(850, arch(850, arch(850, arch(850, 0, 110), 90), 70))
  end,
  function()
    pieces.swing(560, 250, 110)
    pieces.grump(560, 264)
    for row = 0, 3 do pieces.plank(620, row * 34, 34, 34) end
    local top = arch(735, 0, 110)
    arch(850, 0, 110)
    pieces.grump(792, top)
    pieces.grump(792, arch(792, top, 130))
    pieces.grump(885, top)
  end,
}
