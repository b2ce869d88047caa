-- Makes a table of 30 items whose length is 2 ^ 29, since `#` looks for the end in ever longer leaps.
return function()
  local items = {}
  for power = 0, 29 do items[#items + 1] = ("[%d] = ..."):format(2 ^ power) end
  return loadstring("return { " .. table.concat(items, ", ") .. " }")(1)
end
