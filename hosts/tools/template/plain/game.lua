-- The rules. Gather stars, and dodge the comet that each one lets loose. A dash smashes the comets in its way.
local input, save, view = require "moai.input", require "moai.save", require "view"

-- Try changing these while you play.
local SHIP_SPEED = 340
local SHIP_GRIP = 9
local DASH_SPEED = 1100
local DASH_SECONDS = 0.2
local COMET_SPEED = 150
local STARS_FOR_A_DASH = 3

local SHIP_RADIUS, STAR_RADIUS, COMET_RADIUS = 13, 11, 10
local BLUE, GOLD, RED = { 0.4, 0.8, 1 }, { 1, 0.85, 0.3 }, { 1, 0.3, 0.4 }

local controls = input.new {
  move = { "arrows", "wasd", "pad:leftstick", "pad:dpad" },
  dash = { "space", "pad:a" },
  quit = "escape",
}

-- All that changes is in this table, where a reload leaves it alone and a test can reach it.
local game = { isPlaying = false, score = 0, best = 0, charge = 0, dashLeft = 0, restLeft = 0, comets = {} }

local function newBody(x, y, radius, color)
  return { x = x, y = y, dx = 0, dy = 0, radius = radius, prop = view.addOrb(x, y, radius, color) }
end

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function touches(a, b) return distance(a, b) < a.radius + b.radius end

-- Moves a body on, and bounces it off the edges.
local function move(body, dt)
  local x, y = body.x + body.dx * dt, body.y + body.dy * dt
  body.x = math.max(body.radius, math.min(x, view.width - body.radius))
  body.y = math.max(body.radius, math.min(y, view.height - body.radius))
  if body.x ~= x then body.dx = -body.dx end
  if body.y ~= y then body.dy = -body.dy end
  body.prop:setLoc(body.x, body.y)
end

local function placeAwayFromShip()
  local place = {}
  repeat
    place.x, place.y = math.random(40, view.width - 40), math.random(70, view.height - 70)
  until distance(place, game.ship) > 200
  return place.x, place.y
end

local function showStatus()
  local charge = game.charge >= STARS_FOR_A_DASH and "<c:6cf>Dash ready</>" or "<c:667>Dash charging</>"
  view.setStatus(("Score %d      Best %d      %s"):format(game.score, game.best, charge))
end

function game.addComet(x, y)
  local comet, angle = newBody(x, y, COMET_RADIUS, RED), math.random() * 2 * math.pi
  comet.dx, comet.dy = math.cos(angle), math.sin(angle)
  table.insert(game.comets, comet)
  return comet
end

local function beginRound()
  for _, comet in ipairs(game.comets) do view.remove(comet.prop) end
  game.isPlaying, game.score, game.charge, game.dashLeft, game.comets = true, 0, STARS_FOR_A_DASH, 0, {}
  game.ship.dx, game.ship.dy = 0, 0
  game.ship.prop:setVisible(true)
  view.setBanner("", "")
end

local function endRound()
  local isRecord = game.score > game.best
  if isRecord then
    game.best = game.score
    local isSaved, problem = save.write("progress", { best = game.best })
    if not isSaved then print(problem) end
  end
  -- A dash that came too late must not begin the next round.
  game.isPlaying, game.restLeft = false, 0.5
  game.ship.prop:setVisible(false)
  view.burst(game.ship.x, game.ship.y, BLUE, 14)
  view.setBanner(isRecord and "New best!" or "Game over", "Press Space to go again")
end

local function steerShip(dt)
  local ship, x, y = game.ship, controls:vector "move"
  y = -y -- A control's y points up, and the stage's points down.
  game.dashLeft = game.dashLeft - dt
  if controls:pressed "dash" and game.charge >= STARS_FOR_A_DASH and (x ~= 0 or y ~= 0) then
    game.charge, game.dashLeft, ship.dx, ship.dy = 0, DASH_SECONDS, x * DASH_SPEED, y * DASH_SPEED
  elseif game.dashLeft <= 0 then
    local grip = math.min(SHIP_GRIP * dt, 1)
    ship.dx, ship.dy = ship.dx + (x * SHIP_SPEED - ship.dx) * grip, ship.dy + (y * SHIP_SPEED - ship.dy) * grip
  end
  move(ship, dt)
  view.leaveTrail(ship.x, ship.y, ship.radius, BLUE, game.dashLeft > 0 and 0.7 or 0.08)
end

local function gatherStar()
  local star = game.star
  view.burst(star.x, star.y, GOLD, 3)
  game.score, game.charge = game.score + 1, game.charge + 1
  star.x, star.y = placeAwayFromShip()
  star.prop:setLoc(star.x, star.y)
  game.addComet(placeAwayFromShip())
end

local function meetComet(index)
  if game.dashLeft <= 0 then return endRound() end
  local comet = table.remove(game.comets, index)
  view.remove(comet.prop)
  view.burst(comet.x, comet.y, RED, 7)
  game.score = game.score + 2
end

function game.load()
  local progress, problem = save.read "progress"
  if problem then print(problem) end
  game.best = progress and tonumber(progress.best) or 0
  view.load()
  game.ship, game.star = newBody(400, 470, SHIP_RADIUS, BLUE), newBody(620, 150, STAR_RADIUS, GOLD)
  view.setBanner("Gather the stars", "Steer with the arrows, and dash through comets with Space\nPress Space to begin")
  showStatus()
end

function game.update(dt)
  if controls:pressed "quit" then os.exit() end
  if game.isPlaying then
    steerShip(dt)
    if touches(game.ship, game.star) then gatherStar() end
  elseif game.restLeft > 0 then
    game.restLeft = game.restLeft - dt
  elseif controls:pressed "dash" then
    beginRound()
  end
  for index = #game.comets, 1, -1 do
    local comet = game.comets[index]
    move(comet, dt * COMET_SPEED)
    view.leaveTrail(comet.x, comet.y, comet.radius, RED, 0.08)
    if game.isPlaying and touches(comet, game.ship) then meetComet(index) end
  end
  showStatus()
end

return game
