-- The bones of both halves of `puppets`. Each lies along its own x axis, and starts `x` along its parent.
-- `keys` are its angles in degrees, at each quarter of a one-second loop.
local function bone(parent, x, rest, swing)
  return { parent = parent, x = x, keys = { rest, rest + swing, rest, rest - swing, rest } }
end
return {
  bone(nil, 0, 90, 5), bone(1, 10, 0, 10), -- the body and the head
  bone(1, 9, 130, 30), bone(3, 10, 20, 20), bone(4, 10, 0, 15), -- the arms
  bone(1, 9, -130, 30), bone(6, 10, -20, 20), bone(7, 10, 0, 15),
  bone(1, 0, 165, -25), bone(9, 10, -15, 15), bone(10, 10, 80, 10), -- the legs
  bone(1, 0, -165, 25), bone(12, 10, -15, -15), bone(13, 10, 80, -10),
}
