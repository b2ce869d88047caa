-- What the player sees. The origin is at the upper left, and y points down.
local stages = require "moai.stage"

local view = {}
local stage, statusLabel, titleLabel, hintLabel

function view.load()
  stage = stages.get()
  local function newLabel(y, size)
    return stage.hud:text("", { x = stage.width / 2, y = y, size = size, align = "center" })
  end
  view.width, view.height = stage.width, stage.height
  statusLabel, titleLabel, hintLabel = newLabel(16, 20), newLabel(230, 48), newLabel(320, 18)
end

function view.setStatus(text) statusLabel:setString(text) end

function view.setBanner(title, hint)
  titleLabel:setText(title)
  hintLabel:setText(hint)
end

-- A disc with a glow. For art of your own, use stage:sprite("ship.png", { x = x, y = y }).
function view.addOrb(x, y, radius, color)
  local orb = stage:circle { x = x, y = y, radius = radius, color = color, priority = 1 }
  orb.glow = stage:circle { parent = orb, radius = 1.7 * radius, alpha = 0.15, blend = "add" }
  return orb
end

function view.remove(orb)
  orb.glow:remove()
  orb:remove()
end

-- Light that shrinks away.
local function addSpark(x, y, radius, color, alpha, seconds)
  local spark = stage:circle { x = x, y = y, radius = radius, color = color, alpha = alpha, blend = "add" }
  spark:seekScl(0, 0, seconds, MOAIEaseType.LINEAR)
  stage:after(seconds, function() spark:remove() end)
  return spark
end

function view.leaveTrail(x, y, radius, color, alpha) addSpark(x, y, radius, color, alpha, 0.35) end

function view.burst(x, y, color, strength)
  for _ = 1, 5 * strength do
    local angle, reach = math.random() * 2 * math.pi, math.random() * (60 + 12 * strength)
    local spark = addSpark(x, y, 4, color, 1, 0.6)
    spark:moveLoc(reach * math.cos(angle), reach * math.sin(angle), 0.6, MOAIEaseType.EASE_IN)
  end
  stage.camera:shake(strength)
end

return view
