-- All that the arena shows. Nothing here changes the game, and its pictures are painted at start-up.
local input, net = require "moai.input", require "moai.net"

local look = {}

local COLORS = {
  { 0.3, 0.85, 1 }, { 1, 0.4, 0.45 }, { 1, 0.8, 0.25 }, { 0.7, 0.5, 1 }, { 1, 0.55, 0.9 }, { 1, 0.6, 0.25 },
  { 0.6, 1, 0.85 },
}
local WHITE, GREEN = { 1, 1, 1 }, { 0.35, 1, 0.45 }
local HELP = {
  mouse = "WASD flies, a click fires, Space dashes",
  pad = "The sticks fly and aim, A fires, B dashes",
  touch = "The stick flies, A fires, B dashes",
}
-- Pictures have this many pixels to a world unit.
local DETAIL = 2

local viewport, camera, pointer = MOAIViewport.new(), MOAICamera2D.new(), MOAITransform2D.new()
local floor, field, hud = MOAILayer2D.new(), MOAILayer2D.new(), MOAILayer2D.new()
local scores, status, banner = MOAITextBox.new(), MOAITextBox.new(), MOAITextBox.new()
-- The ship of the player who is watching.
local ours

---@param value number
---@return number
local function saturate(value) return math.max(0, math.min(1, value)) end

-- A square deck. `shade` gets a point, from the middle with y up, and returns its brightness and opacity.
---@param radius integer
---@param shade fun(x: number, y: number, distance: number): number, number
---@return MOAIGfxQuad2D
local function picture(radius, shade)
  local image, size = MOAIImage.new(), 2 * radius * DETAIL
  image:init(size, size)
  for row = 0, size - 1 do
    for column = 0, size - 1 do
      local x, y = (column + 0.5) / DETAIL - radius, radius - (row + 0.5) / DETAIL
      local light, alpha = shade(x, y, math.sqrt(x * x + y * y))
      image:setRGBA(column, row, light * alpha, light * alpha, light * alpha, alpha)
    end
  end
  local texture, deck = MOAITexture.new(), MOAIGfxQuad2D.new()
  texture:load(image)
  texture:setFilter(MOAITexture.GL_LINEAR_MIPMAP_LINEAR, MOAITexture.GL_LINEAR)
  deck:setTexture(texture)
  deck:setRect(-radius, -radius, radius, radius)
  return deck
end

local glow = picture(32, function(_, _, distance) return 1, saturate(1 - distance / 32) ^ 2 end)
local disc = picture(64, function(_, y, distance)
  return 0.3 + y / 600 + 0.7 * saturate(distance - 60), saturate(2 * (63.5 - distance))
end)
local ring = picture(28, function(_, _, distance) return 1, saturate(1.2 - math.abs(distance - 26)) end)
local hull = picture(22, function(x, y)
  local depth = math.min((20 - x) * 0.38 - math.abs(y) * 0.92, (x + 8) * 0.9 + math.abs(y) * 0.45)
  return 0.55 + 0.45 * saturate(2.5 - depth) + 0.1 * saturate(y), saturate(2 * depth)
end)
local square = MOAIGfxQuad2D.new()
square:setRect(0, -0.5, 1, 0.5)

---@param layer MOAILayer2D
---@param deck MOAIDeck
---@param color number[]
---@param alpha number with 0, the prop only adds light
---@param x? number
---@param y? number
---@return MOAIProp2D
local function place(layer, deck, color, alpha, x, y)
  local prop = MOAIProp2D.new()
  prop:setDeck(deck)
  prop:setLoc(x or 0, y or 0)
  prop:setColor(color[1], color[2], color[3], alpha)
  layer:insertProp(prop)
  return prop
end

---@param prop MOAIProp2D
---@param seconds number
---@return MOAIProp2D
local function fade(prop, seconds)
  local ease = assert(prop:seekColor(0, 0, 0, 0, seconds, MOAIEaseType.LINEAR))
  ease:setListener(MOAIAction.EVENT_STOP, function() field:removeProp(prop) end)
  return prop
end

---@param color number[]
---@param strength number
---@param x number
---@param y number
local function burst(color, strength, x, y)
  fade(place(field, glow, color, 0, x, y), 0.35):setScl(1 + strength / 2)
  for index = 1, 6 * strength do
    local spark, angle, reach = place(field, glow, color, 0, x, y), index * 2.4, (12 + index * 7 % 16) * (1 + strength)
    spark:setScl(0.22)
    fade(spark, 0.6):moveLoc(reach * math.cos(angle), reach * math.sin(angle), 0.6, MOAIEaseType.EASE_IN)
  end
end

-- Adds a prop that follows an entity, and goes with it.
---@param entity any
---@param part any
---@return any
local function attach(entity, part)
  part:setAttrLink(MOAITransform.INHERIT_LOC, entity, MOAITransform.TRANSFORM_TRAIT)
  part:setAttrLink(MOAIProp.INHERIT_VISIBLE, entity, MOAIProp.ATTR_VISIBLE)
  entity.parts = entity.parts or {}
  table.insert(entity.parts, part)
  return part
end

---@return MOAIProp2D
function look.newShip()
  ---@type any
  local ship = place(field, hull, WHITE, 1)
  ship.color, ship.pips = WHITE, {}
  ship.halo, ship.ring = attach(ship, place(floor, glow, WHITE, 0)), attach(ship, place(field, ring, WHITE, 0))
  ship.halo:setScl(1.7)
  for index = 1, 4 do
    -- A pivot, unlike a location, does not turn with the ship.
    local pip = attach(ship, place(field, square, index < 4 and WHITE or GREEN, 1))
    pip:setScl(8, 3)
    pip:setPiv((25 - 10.5 * index) / 8, -11)
    ship.pips[index] = pip
  end
  return ship
end

---@return MOAIProp2D
function look.newOrb()
  local orb = place(field, disc, GREEN, 1)
  orb:setScl(0.17)
  attach(orb, place(field, glow, GREEN, 0))
  return orb
end

---@param entity any
function look.remove(entity)
  burst(entity.color or GREEN, 1, entity:getLoc())
  field:removeProp(entity)
  for _, part in ipairs(entity.parts) do
    field:removeProp(part)
    floor:removeProp(part)
  end
end

---@param ship any
---@param number integer
function look.paint(ship, number)
  ship.color = COLORS[(number - 1) % #COLORS + 1]
  local red, green, blue = unpack(ship.color)
  ship:setColor(red, green, blue, 1)
  ship.halo:setColor(red / 3, green / 3, blue / 3, 0)
end

---@param ship any
---@param health integer
---@param before? integer
function look.showHealth(ship, health, before)
  ship:setVisible(health > 0)
  for index, pip in ipairs(ship.pips) do pip:setVisible(index <= health) end
  if health >= (before or 0) then return end
  burst(ship.color, health == 0 and 5 or 2, ship:getLoc())
  if ship ~= ours then return end
  -- Eases add up, so this one takes back exactly this jolt.
  camera:addLoc(0, 9)
  camera:moveLoc(0, -9, 0.3, MOAIEaseType.EASE_IN)
end

---@param ship any
---@param length number
function look.beam(ship, length)
  local x, y = ship:getLoc()
  for index, color in ipairs { ship.color, WHITE } do
    local beam = fade(place(field, square, color, 0, x, y), 0.3 / index)
    beam:setRot(ship:getRot())
    beam:setScl(length, 5 / index ^ 2)
  end
  local angle = math.rad(ship:getRot())
  burst(ship.color, 0.7, x + length * math.cos(angle), y + length * math.sin(angle))
end

-- Returns a transform at a point of the window.
---@param x number
---@param y number
---@return MOAITransform2D
function look.pointAt(x, y)
  pointer:setLoc(hud:wndToWorld(x, y))
  return pointer
end

---@param width integer
---@param height integer
---@param pillars number[][] the x, y and radius of each
function look.open(width, height, pillars)
  MOAISim.openWindow("Arena", width, height)
  MOAIGfxDevice.setClearColor(0.02, 0.025, 0.06, 1)
  viewport:setSize(width, height)
  viewport:setScale(width, height)
  for _, layer in ipairs { floor, field, hud } do layer:setViewport(viewport) end
  floor:setCamera(camera)
  field:setCamera(camera)
  local cover = MOAILayer2D.new()
  cover:setViewport(viewport)
  cover:setCamera(camera)
  MOAIRenderMgr.setRenderTable { floor, field, cover, hud }

  local line = { 0.03, 0.05, 0.1 }
  place(floor, glow, { 0.05, 0.06, 0.16 }, 0):setScl(26)
  for x = -width / 2, width / 2, 40 do place(floor, square, line, 0, x, 0):setScl(1, height) end
  for y = -height / 2, height / 2, 40 do place(floor, square, line, 0, -width / 2, y):setScl(width, 1) end
  for _, pillar in ipairs(pillars) do
    place(cover, disc, { 0.35, 0.45, 0.8 }, 1, pillar[1], pillar[2]):setScl(pillar[3] / 63)
  end

  ---@param box MOAITextBox
  ---@param size number
  ---@param alignment integer
  ---@param drop number from the top
  local function label(box, size, alignment, drop)
    box:setTextSize(size)
    box:setRect(16 - width / 2, -height / 2, width / 2 - 16, height / 2 - drop)
    box:setAlignment(alignment)
    box:setYFlip(true)
    hud:insertProp(box)
  end
  label(scores, 18, MOAITextBox.LEFT_JUSTIFY, 12)
  label(status, 14, MOAITextBox.RIGHT_JUSTIFY, 12)
  label(banner, 44, MOAITextBox.CENTER_JUSTIFY, 140)
end

---@param box any
---@param text string
local function write(box, text)
  if text ~= box.text then box:setString(text) end
  box.text = text
end

---@param ships any[]
---@param me any
---@param goal integer the score that wins
function look.update(ships, me, goal)
  if net.role() == "server" then return end
  ours = me
  local lines, winner = {}, nil
  for _, ship in ipairs(ships) do
    local state, red, green, blue = ship.state, unpack(ship.color)
    local color = ("%02x%02x%02x"):format(255 * red, 255 * green, 255 * blue)
    local name = ship == me and "You" or MOAITextBox.escape(state.name)
    lines[#lines + 1] = ("<c:%s>%d  %s</>"):format(color, state.score, name)
    if state.score >= goal and (not winner or state.score > winner.state.score) then winner = ship end
    -- The ring marks the player's own ship, and is bright when it can dash.
    local light = ship ~= me and 0 or state.recharge == 0 and 0.7 or 0.2
    ship.ring:setColor(light, light, light, 0)
  end
  write(scores, table.concat(lines, "\n"))
  local ping, isLost = net.status().ping, not me or net.role() == "client" and #net.peers() == 0
  write(status, "<c:89b>" .. (HELP[input.lastDevice()] or HELP.mouse) .. (ping and ("\n%d ms"):format(ping) or ""))
  local verdict = not winner and "" or winner == me and "You win" or MOAITextBox.escape(winner.state.name) .. " wins"
  write(banner, isLost and "Connecting..." or verdict)
end

return look
