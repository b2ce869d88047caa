-- All that is drawn. A body's props are its children, so they follow it as a correction is smoothed.
local net = require "moai.net"

local WIDTH, HEIGHT, MOUTH, LINE = 720, 400, 130, "#e8f5e9c0"
local TEAMS = { { name = "Red", color = { 0.95, 0.33, 0.3 } }, { name = "Blue", color = { 0.3, 0.6, 1 } } }

local stage = require("moai.stage").open { title = "Football", width = 820, height = 500, background = "#14281c" }
local look = { stage = stage, WIDTH = WIDTH, HEIGHT = HEIGHT, MOUTH = MOUTH }
stage.camera:setLoc(WIDTH / 2, HEIGHT / 2 - 14)

for stripe = 0, 11 do
  local color = stripe % 2 == 0 and "#2f8a46" or "#34954d"
  stage:rect { x = stripe * WIDTH / 12, width = WIDTH / 12, height = HEIGHT, color = color }
end
stage:rect { width = WIDTH, height = HEIGHT, stroke = 3, color = LINE }
stage:line { points = { WIDTH / 2, 0, WIDTH / 2, HEIGHT }, stroke = 3, color = LINE }
stage:circle { x = WIDTH / 2, y = HEIGHT / 2, radius = 60, stroke = 3, color = LINE }
for team, side in ipairs { "right", "left" } do
  local x, inner = (team - 1) * WIDTH, team == 1 and "left" or "right"
  local anchor = { side == "right" and 1 or 0, 0.5 }
  local color = TEAMS[team].color
  stage:rect { x = x, y = HEIGHT / 2, width = 36, height = MOUTH, anchor = anchor, color = color, alpha = 0.45 }
  stage:rect { x = x, y = HEIGHT / 2, width = 90, height = 220, anchor = inner, stroke = 3, color = LINE }
end

local score = stage.hud:text("", { x = 410, y = 14, size = 32, align = "center" })
local footer = stage.hud:text("", { x = 410, y = 474, size = 13, align = "center", color = "#9c9" })
local marker = stage:circle { radius = 5, priority = 3, visible = false }

---@param body any
---@param radius number
---@return any body
function look.dressBall(body, radius)
  body.props = {
    stage:circle { parent = body, radius = radius, priority = 2 },
    stage:circle { parent = body, x = radius / 2.5, radius = radius / 3, color = "#333", priority = 2 },
  }
  return body
end

---@param body any
---@param radius number
---@return any body
function look.dressPlayer(body, radius)
  body.props = {
    stage:circle { parent = body, radius = radius, priority = 1 },
    stage:circle { parent = body, radius = radius, stroke = 2, color = "#102018", priority = 1 },
  }
  return body
end

---@param body any
function look.remove(body)
  for _, prop in ipairs(body.props) do prop:remove() end
end

---@param player any
---@param team integer
function look.paint(player, team) player.props[1]:setColor(unpack(TEAMS[team].color)) end

---@param player any
function look.showKick(player)
  local ring = stage:circle { parent = player, radius = 18, stroke = 3, priority = 3 }
  ring:seekScl(2, 2, 0.25)
  ring:seekAlpha(0, 0.25)
  stage:after(0.25, function() ring:remove() end)
end

---@param goals integer[]
function look.showScore(goals) score:setText(("Red %d : %d Blue"):format(goals[1], goals[2])) end

---@param team integer
function look.celebrate(team)
  local banner = stage.hud:text(TEAMS[team].name .. " scores!", {
    x = 410, y = 150, size = 56, align = "center", color = TEAMS[team].color, outline = 3,
  })
  stage.camera:shake(6)
  stage:after(1.2, function() banner:remove() end)
end

stage:every(0.25, function()
  local status = net.status()
  local link = status.correction and ("     ping %d ms, correction %.1f px"):format(status.ping or 0, status.correction)
  footer:setText("Arrows: run     Space: kick" .. (link or ""))
end)

local marked

---@param mine? any
function look.update(mine)
  if mine == marked then return end
  marked = mine
  marker:setParent(mine)
  marker:setVisible(mine ~= nil)
end

return look
