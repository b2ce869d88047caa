-- Sprites, and the atlases that they show.
local private, options, props = ...
local native, raise = private.stageNative, private.arguments.raise
local MOAIAnim, MOAITexture, MOAITimer = private.MOAIAnim, private.MOAITexture, private.MOAITimer

local ipairs, pairs, tostring, type = ipairs, pairs, tostring, type
local abs, concat, format = math.abs, table.concat, string.format

local ATTR_INDEX, FLAT = private.MOAIProp.ATTR_INDEX, private.MOAIEaseType.FLAT

local sprites = {}
sprites.FILTERS = { nearest = MOAITexture.GL_NEAREST, linear = MOAITexture.GL_LINEAR }

-- The native description of an atlas, with these fields too.
---@class stage.Atlas
---@field path string
---@field deck MOAIDeck
---@field texture MOAITexture
---@field frames table[]
---@field animations table<string, { frames: integer[], repeats: integer }>
---@field slices table<string, table[]>
---@field numbers table<string, integer> the frames by name
---@field curves table<string, table> by the name of an animation, or by a list of frames as text
---@field patches table<any, true> those that must be cut again after a reload

local loadAtlas = props.cached(function(path, columns, rows, filter, ...)
  -- The files belong to this object, which lives for as long as the atlas does.
  local owner, anchor = private.MOAIColor.new(), { ... }
  local atlas, text = native.loadAtlas(owner, path, columns, rows, ...)
  if not atlas then raise(text) end
  atlas.path, atlas.owner, atlas.deck.atlas = path, owner, atlas
  atlas.numbers, atlas.curves, atlas.patches = {}, {}, setmetatable({}, { __mode = "k" })
  for number = #atlas.frames, 1, -1 do atlas.numbers[atlas.frames[number].name] = number end
  atlas.texture:setFilter(filter)
  local new, newText
  native.setReloader(owner, function(applies)
    if not applies then
      new, newText = native.loadAtlas(owner, path, columns, rows, unpack(anchor))
      return not new and newText or newText == text
    end
    native.moveQuads(new.deck, atlas.deck)
    atlas.texture = atlas.deck:setTexture(new.texture)
    atlas.texture:setFilter(filter)
    for patch in pairs(atlas.patches) do patch:show(patch.frame) end
  end)
  return atlas
end)

-- An anchor is part of the quads, so that a sprite is sorted, and its children are placed, from that point.
---@param scene table
---@param path string
---@param given? table a sprite's options
---@return stage.Atlas
function sprites.atlas(scene, path, given)
  local filter = scene.stage.filter
  if not (given and (given.columns or given.rows or given.anchor)) then
    return loadAtlas(scene, path, path, 1, 1, filter)
  end
  local columns, rows, anchor = given.columns or 1, given.rows or 1, given.anchor and { options.toAnchor(given.anchor) }
  local key = concat({ path, columns, rows, unpack(anchor or {}) }, "\0")
  return loadAtlas(scene, key, path, columns, rows, filter, unpack(anchor or {}))
end

-- TexturePacker's names end with that of the picture's format.
---@param atlas stage.Atlas
---@param name string
---@return integer?
function sprites.findFrame(atlas, name) return atlas.numbers[name] or atlas.numbers[name .. ".png"] end

-- Returns the number of a frame that is given by its number or its name.
---@param atlas stage.Atlas
---@param frame any
---@return integer
function sprites.numberOf(atlas, frame)
  if type(frame) == "number" then
    return atlas.frames[frame] and frame
      or raise(format("'%s' has no frame %s; it has %d", atlas.path, tostring(frame), #atlas.frames))
  end
  return sprites.findFrame(atlas, tostring(frame))
    or raise(format("'%s' has no frame '%s'; it has: %s", atlas.path, tostring(frame), options.listKeys(atlas.numbers)))
end

-- Returns the curves of an animation: that of its frames, and that of its events with their names if it has any.
---@param atlas stage.Atlas
---@param frames any[]
---@return table
local function makeCurves(atlas, frames)
  local curve, time, events, times = private.MOAIAnimCurve.new(), 0, {}, {}
  curve:reserveKeys(#frames + 1)
  for position, frame in ipairs(frames) do
    local number = sprites.numberOf(atlas, frame)
    curve:setKey(position, time, number, FLAT)
    local own = atlas.frames[number]
    if own.events[1] then events[#events + 1], times[#times + 1] = own.events, time end
    time = time + own.seconds
    curve:setKey(position + 1, time, number, FLAT)
  end
  local eventCurve = events[1] and private.MOAIAnimCurve.new()
  if eventCurve then eventCurve:reserveKeys(#events) end
  for position, at in ipairs(times) do eventCurve:setKey(position, at, 0, FLAT) end
  return { frames = curve, count = #frames, seconds = time, events = events, eventCurve = eventCurve }
end

---A prop that shows a picture, or a frame of an atlas. Its location is that of the frame's pivot, or else its centre.
---@class moai.stage.Sprite: moai.stage.Prop
---@field animation? string|any[] # What it has last been told to play, until `show` or `stop`.
local Sprite = {}

---@param sprite any
---@return stage.Atlas
local function atlasOf(sprite)
  local deck = type(sprite) == "userdata" and sprite.getDeck and sprite:getDeck()
  return deck and deck.atlas or raise("this is a method of a sprite that has its own deck; call it with a colon")
end

local PLAY_OPTIONS = {
  loop = options.boolean, speed = options.size, fps = options.positive, restart = options.boolean,
  onEvent = options.callback, onEnd = options.callback,
}

---Plays an animation of the atlas, or a list of frames. If that is what it was last told to play, nothing changes.
---@param animation string|(integer|string)[]
---@param given? moai.stage.PlayOptions
---@return MOAIAnim action
function Sprite:play(animation, given)
  local atlas, own = atlasOf(self), options.check("play", given, PLAY_OPTIONS)
  local key = animation
  if type(animation) == "table" then
    for _, frame in ipairs(animation) do sprites.numberOf(atlas, frame) end
    key = "\0" .. concat(animation, "\0")
  end
  if self.animator and self.animationKey == key and not own.restart then return self.animator end
  local listed = atlas.animations[animation] or type(animation) == "table" and animation[1] and { frames = animation }
    or raise(format("'%s' has no animation '%s'; it has: %s", atlas.path, tostring(animation),
      options.listKeys(atlas.animations)))
  local curves = atlas.curves[key] or makeCurves(atlas, listed.frames)
  atlas.curves[key] = curves
  self:stop()

  local animator, partition = MOAIAnim.new(), self:getPartition() --[[@as any]]
  local repeats = own.loop == nil and listed.repeats or own.loop == false and 1 or 0
  animator:reserveLinks(1)
  animator:setLink(1, curves.frames, self, ATTR_INDEX)
  animator:setMode((repeats == 1 or curves.seconds == 0) and MOAITimer.NORMAL or MOAITimer.LOOP)
  animator:setSpeed((own.speed or 1) * (own.fps and own.fps * curves.seconds / curves.count or 1))
  if own.onEvent and curves.eventCurve then
    animator:setCurve(curves.eventCurve)
    animator:setListener(MOAITimer.EVENT_TIMER_KEYFRAME, function(_, number)
      for _, event in ipairs(curves.events[number]) do own.onEvent(event, self) end
    end)
  end
  if repeats > 1 or repeats == 1 and own.onEnd then
    animator:setListener(MOAITimer.EVENT_TIMER_END_SPAN, function(_, done)
      if done + 2 == repeats then animator:setMode(MOAITimer.NORMAL) end
      if done + 1 == repeats and own.onEnd then own.onEnd(self) end
    end)
  end
  self.animation, self.animationKey, self.animator = animation, key, animator
  animator:apply(0)
  return animator:start(partition and partition.action)
end

---Stops its animation at the frame that it shows.
function Sprite:stop()
  if not self.animator then return end
  self.animator:stop()
  self.animation, self.animator = nil, nil
end

---Stops its animation, and shows a frame or a slice, by name or by its number from 1.
---@param frame integer|string
function Sprite:show(frame)
  local number = sprites.numberOf(atlasOf(self), frame)
  self:stop()
  self:setIndex(number)
end

function Sprite:remove()
  self:stop()
  self:setPartition(nil)
end

---Mirrors it about its location, or not, and keeps the size of its scale.
---@param flipsX boolean
---@param flipsY? boolean
function Sprite:setFlip(flipsX, flipsY)
  local x, y = self:getScl()
  self:setScl(flipsX and -abs(x) or abs(x), flipsY and -abs(y) or abs(y))
end

---@param sprite moai.stage.Sprite
---@return table
local function frameOf(sprite)
  local frames = atlasOf(sprite).frames
  return frames[(sprite:getIndex() - 1) % #frames + 1]
end

---Returns the size of its frame, before any trimming or scale.
---@return integer width
---@return integer height
function Sprite:getSize()
  local size = frameOf(self).size
  return size[1], size[2]
end

---Returns where one of Aseprite's slices is in the frame that it shows, such as a hit box, in model space.
---@param name string
---@return number? xMin
---@return number? yMin
---@return number? xMax
---@return number? yMax
function Sprite:getSlice(name)
  local atlas, pivot, bounds = atlasOf(self), frameOf(self).pivot, nil
  local keys = atlas.slices[name]
    or raise(format("'%s' has no slice '%s'; it has: %s", atlas.path, tostring(name), options.listKeys(atlas.slices)))
  for _, key in ipairs(keys) do
    if key.frame < self:getIndex() then bounds = key.bounds end
  end
  if not bounds or bounds.w == 0 then return end
  local x, y = bounds.x - pivot[1], bounds.y - pivot[2]
  return x, y, x + bounds.w, y + bounds.h
end

---What `sprite` takes.
---@class moai.stage.SpriteOptions: moai.stage.PropOptions
---@field frame? integer|string # The frame or the slice to show. By default it is the first frame.
---@field play? string # An animation to start.
---@field anchor? string|number[] # The point of it that is at its location, such as `"topleft"` or `{ 0.5, 1 }`.
---@field columns? integer # Cuts a plain picture into frames, which are numbered row by row.
---@field rows? integer

---What `play` takes.
---@class moai.stage.PlayOptions
---@field loop? boolean # By default it loops, unless its tag in Aseprite has a count of repeats.
---@field speed? number # A factor.
---@field fps? number # Scales its timings to this many frames a second. A file with no timings has 10.
---@field restart? boolean # Starts again, even if this is what it was last told to play.
---@field onEvent? fun(event: string, sprite: moai.stage.Sprite) # Gets the user data of each cel that comes up.
---@field onEnd? fun(sprite: moai.stage.Sprite) # Is called when an animation that does not loop has played to its end.

local newSprite = props.subclass(private.MOAIProp2D, props.methods, Sprite)

sprites.FRAME = options.kind("a name or a number", function(value)
  return type(value) == "string" or type(value) == "number"
end)
local OPTIONS = options.join(props.OPTIONS, {
  frame = sprites.FRAME, play = options.string, anchor = options.anchor, columns = options.count, rows = options.count,
})

---@param layer table
---@param path string
---@param given? table
---@return moai.stage.Sprite
function sprites.new(layer, path, given)
  options.expect("sprite", "file", options.string, path)
  local own = options.check("sprite", given, OPTIONS)
  local atlas, sprite = sprites.atlas(layer.scene, path, own), newSprite()
  sprite:setDeck(atlas.deck)
  if own.frame then sprite:show(own.frame) end
  props.place(sprite, layer, own)
  if own.play then sprite:play(own.play) end
  return sprite
end

return sprites
