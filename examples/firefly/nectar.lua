-- The drops that feed the firefly. They are all in the layer at once, which draws only those in view.

local art = require "art"
local cave = require "cave"
local sparks = require "sparks"
local stage = require "stage"

local FIRST_X, SPACING, REACH = 600, 130, 32

local nectar = {}

---@type MOAIProp2D[]
local drops = {}
for index = 1, (cave.LENGTH - FIRST_X) / SPACING do drops[index] = stage.put(stage.lights, art.nectar) end

-- The first drop that the firefly has not passed.
local upcoming = 1

function nectar.scatter()
  upcoming = 1
  for index, drop in ipairs(drops) do
    local x = FIRST_X + (index - 1) * SPACING
    drop:setLoc(x, cave.middle(x) + (60 - 40 * x / cave.LENGTH) * math.sin(0.7 * index))
    drop:setVisible(true)
  end
end

---@param x number
---@param y number
---@return boolean gathered Whether the firefly, at this point, has reached a drop.
---@return boolean missed Whether it has left one behind.
function nectar.gather(x, y)
  for index, drop in ipairs(drops) do drop:setScl(1 + 0.15 * math.sin(x / 30 + index)) end
  local drop = drops[upcoming]
  if not drop then return false, false end
  local dropX, dropY = drop:getLoc()
  local gathered, missed = (x - dropX) ^ 2 + (y - dropY) ^ 2 < REACH ^ 2, x > dropX + REACH
  if gathered then
    drop:setVisible(false)
    sparks.nectar:surge(30, dropX, dropY)
  end
  if gathered or missed then upcoming = upcoming + 1 end
  return gathered, missed
end

return nectar
