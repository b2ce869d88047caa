local stage = require("moai.stage").open { title = "Hello", width = 640, height = 480 }
local square = stage:rect { x = 320, y = 240, width = 160, height = 160, anchor = "center" }
square:moveRot(360, 3):setMode(MOAITimer.LOOP)
