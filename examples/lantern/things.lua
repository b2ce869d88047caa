-- What the objects of the map become, by their class. Each may return a function to run in every step.
local sounds = require "sounds"

---@alias Thing fun(level: Level, object: moai.stage.MapObject): function?
---@type table<string, Thing>
local things = {}

---@param scene moai.stage.Scene
---@param x number
---@param y number
---@param color string
local function burst(scene, x, y, color)
  for _ = 1, 12 do
    local spark, angle = scene:rect { x = x, y = y, width = 2, height = 2, color = color }, math.random() * 2 * math.pi
    spark:moveLoc(20 * math.cos(angle), 20 * math.sin(angle), 0.5, MOAIEaseType.EASE_IN)
    spark:seekAlpha(0, 0.5, MOAIEaseType.EASE_OUT)
    scene:after(0.5, function() spark:remove() end)
  end
end

function things.glow(level, object)
  level.scene:light { x = object.x, y = object.y, radius = object.properties.radius, color = object.properties.color }
end

function things.firefly(level, object)
  if level.run.caught[object.id] then return end
  local scene = level.scene
  local fly = scene:sprite("art/firefly.json", { x = object.x, y = object.y, play = "fly" })
  local light = scene:light { parent = fly, radius = 30, color = "#e8f080" }
  return function()
    if level.run.caught[object.id] then return end
    fly:setLoc(object.x, object.y + 2 * math.sin(3 * level.run.seconds + object.id))
    if not level.hero:isNear(fly, 12) then return end
    level:catch(object.id)
    burst(scene, object.x, object.y, "#fff0a0")
    fly:remove()
    light:remove()
  end
end

-- Returns a function that lights a lamp, and then calls `onLit`, when the hero first comes near.
---@param level Level
---@param object moai.stage.MapObject
---@param height number that of the flame
---@param onLit function
---@return function
local function newLamp(level, object, height, onLit)
  local lamp = level.scene:sprite("art/" .. object.class .. ".json", { x = object.x, y = object.y, play = "off" })
  return function()
    if lamp.animation == "on" or not level.hero:isNear(lamp, height) then return end
    lamp:play "on"
    local light = level.scene:light { parent = lamp, y = -height, radius = 0, color = "#ffa850" }
    light:seekScl(4.5 * height, 4.5 * height, 0.6, MOAIEaseType.EASE_IN)
    burst(level.scene, object.x, object.y - height, "#ffc060")
    onLit()
  end
end

function things.lamp(level, object) return newLamp(level, object, 22, function() level:saveAt(object) end) end

function things.beacon(level, object) return newLamp(level, object, 34, function() level:win() end) end

function things.beetle(level, object)
  local beetle = level.scene:sprite("art/beetle.json", { x = object.x, y = object.y, play = "walk" })
  local hero, range = level.hero, object.properties.range
  return function()
    if beetle.animation == "flat" then return end
    local travelled = (18 * level.run.seconds + range) % (4 * range) - 2 * range
    beetle:setLoc(object.x + range - math.abs(travelled), object.y)
    beetle:setFlip(travelled > 0)
    local x, y = hero.body:getPosition()
    if math.abs(x - beetle:getLoc()) > 10 or math.abs(y - object.y) > 11 then return end
    if hero.dy <= 0 then return level:hurt() end
    hero:jump(0.7)
    beetle:play "flat"
    beetle:seekAlpha(0, 1.5, MOAIEaseType.EASE_OUT)
    level.scene.camera:shake(1.5)
    sounds.play "stomp"
  end
end

return things
