---@meta
-- Made by `scripts/docs` from the declarations in runtime/script/src/classes.

---What every object can do. An object is a userdata that takes fields of its own, like a table.
---@class MOAILuaObject
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field getClass fun(): table
---@field getInterfaceTable fun(): table
---@field [any] any
local MOAILuaObject = {}

---Makes `interface` the metatable of the object's members, so that its `__index` supplies the methods.
---@param interface? table
function MOAILuaObject:setInterface(interface) end

---Makes `members` the table that holds the object's fields.
---@param members table
function MOAILuaObject:setMembers(members) end

---Sets a function to call, or a text to print, after the object has been collected.
---@param finalizer any
function MOAILuaObject:setFinalizer(finalizer) end

---Keeps `other` alive for as long as this object lives, or until as many calls to `unpin`.
---@param other MOAILuaObject
function MOAILuaObject:pin(other) end

---Undoes one `pin`.
---@param other MOAILuaObject
function MOAILuaObject:unpin(other) end

---Returns a new table of the objects that this one keeps alive, each with its number of references.
---@return table references
function MOAILuaObject:getRefTable() end

---An object with listeners.
---@class MOAIInstanceEventSource: MOAILuaObject
local MOAIInstanceEventSource = {}

---Sets or clears the function for one of the class's `EVENT_` constants. It gets the object first.
---@param event integer
---@param listener? function
function MOAIInstanceEventSource:setListener(event, listener) end

---Returns the function for an event.
---@param event integer
---@return function? listener
function MOAIInstanceEventSource:getListener(event) end

---The window, the clock, the main loop and the collector.
---@class MOAISim
---@field EVENT_FINALIZE integer
---@field EVENT_PAUSE integer
---@field EVENT_RESUME integer
---@field SIM_LOOP_FORCE_STEP integer
---@field SIM_LOOP_ALLOW_BOOST integer
---@field SIM_LOOP_ALLOW_SPIN integer
---@field SIM_LOOP_NO_DEFICIT integer
---@field SIM_LOOP_NO_SURPLUS integer
---@field SIM_LOOP_RESET_CLOCK integer
---@field SIM_LOOP_ALLOW_SOAK integer
---@field LOOP_FLAGS_DEFAULT integer
---@field LOOP_FLAGS_FIXED integer
---@field LOOP_FLAGS_MULTISTEP integer
---@field LOOP_FLAGS_SOAK integer
---@field DEFAULT_STEPS_PER_SECOND integer
---@field DEFAULT_BOOST_THRESHOLD integer
---@field DEFAULT_LONG_DELAY_THRESHOLD integer
---@field DEFAULT_CPU_BUDGET integer
---@field DEFAULT_STEP_MULTIPLIER integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAISim = {}

---Opens the window, or changes its title and size. The size is in window units, which a HiDPI screen scales.
---@param title string
---@param width integer
---@param height integer
function MOAISim.openWindow(title, width, height) end

---Fills the screen with the window.
function MOAISim.enterFullscreenMode() end

---Goes back to a window with a frame.
function MOAISim.exitFullscreenMode() end

---Hides the mouse cursor while it is over the window.
function MOAISim.hideCursor() end

---Shows the mouse cursor again.
function MOAISim.showCursor() end

---Returns `MOAIActionMgr`, which Moai 1.6 reaches in this way.
---@return table manager
function MOAISim.getActionMgr() end

---Returns `MOAIInputMgr`, which Moai 1.6 reaches in this way.
---@return table manager
function MOAISim.getInputMgr() end

---Returns the seconds simulated before this step.
---@return number seconds
function MOAISim.getElapsedTime() end

---Returns the number of frames drawn.
---@return number frames
function MOAISim.getElapsedFrames() end

---Returns the real seconds since the start. Under `--frames` this clock moves with the steps.
---@return number seconds
function MOAISim.getDeviceTime() end

---Returns the recent frame rate.
---@return number framesPerSecond
function MOAISim.getPerformance() end

---Returns the length of a step.
---@return number seconds
function MOAISim.getStep() end

---Sets the length of a step, and with it the frame rate.
---@param seconds? number
function MOAISim.setStep(seconds) end

---Converts steps to seconds.
---@param steps number
---@return number seconds
function MOAISim.framesToTime(steps) end

---Converts seconds to steps.
---@param seconds number
---@return number steps
function MOAISim.timeToFrames(seconds) end

---Runs this many steps each time that one is due.
---@param count? integer # 1 by default
function MOAISim.setStepMultiplier(count) end

---Returns the loop flags that are on.
---@return integer flags
function MOAISim.getLoopFlags() end

---Turns loop flags on, and leaves the others as they are.
---@param flags? integer # 0 by default
function MOAISim.setLoopFlags(flags) end

---Turns loop flags off: all of them, if none are given.
---@param flags? integer
function MOAISim.clearLoopFlags(flags) end

---Sets how many steps behind the loop must be for `SIM_LOOP_ALLOW_BOOST` to act.
---@param steps? number # 3 by default
function MOAISim.setBoostThreshold(steps) end

---Sets how many steps behind the loop may be before it skips the delay instead of catching up.
---@param steps? number # 10 by default
function MOAISim.setLongDelayThreshold(steps) end

---Sets how many steps' worth of real time one frame may spend on catching up.
---@param steps? number # 2 by default
function MOAISim.setCpuBudget(steps) end

---Counts a frame that is within this fraction of a whole number of steps as that number.
---@param fraction? number # 0 by default
function MOAISim.setTimerError(fraction) end

---Stops all steps, or resumes them without catching up. Frames are still drawn.
---@param paused? boolean # true by default
function MOAISim.pauseTimer(paused) end

---Sets or clears the function for one of the `EVENT_` constants.
---@param event integer
---@param listener? function
function MOAISim.setListener(event, listener) end

---Returns the function for an event.
---@param event integer
---@return function? listener
function MOAISim.getListener(event) end

---Sets a function that gets each uncaught error, in place of the runtime's own report.
---@param reporter? function
function MOAISim.setTraceback(reporter) end

---Runs a full garbage collection before the next step.
function MOAISim.forceGC() end

---The same as `forceGC`.
function MOAISim.forceGarbageCollection() end

---Turns automatic garbage collection on or off.
---@param active? boolean # false by default
function MOAISim.setGCActive(active) end

---Makes the collector do extra work in each step, as if this much had been allocated.
---@param kilobytes? integer # 0 by default
function MOAISim.setGCStep(kilobytes) end

---Returns the memory in use as the fields `lua`, `texture` and `total`, in bytes or in the unit `"K"` or `"M"`.
---@param unit? string
---@return table usage
function MOAISim.getMemoryUsage(unit) end

---Returns the number of objects that have not been collected.
---@return integer count
function MOAISim.getLuaObjectCount() end

---Lets `getHistogram` and `reportHistogram` count objects.
---@param enabled? boolean # false by default
function MOAISim.setHistogramEnabled(enabled) end

---Returns the number of live objects by class name, if the histogram is enabled.
---@return table? counts
function MOAISim.getHistogram() end

---Logs the number of live objects of each class.
function MOAISim.reportHistogram() end

---Makes the runtime remember where each new object is made, for `reportLeaks`.
---@param enabled? boolean # false by default
function MOAISim.setLeakTrackingEnabled(enabled) end

---Collects garbage, and logs where the tracked objects that are left were made. It can then forget them.
---@param forget? boolean # false by default
function MOAISim.reportLeaks(forget) end

---The same as `MOAIRenderMgr.pushRenderPass`.
---@param pass any
function MOAISim.pushRenderPass(pass) end

---The same as `MOAIRenderMgr.popRenderPass`.
function MOAISim.popRenderPass() end

---The same as `MOAIRenderMgr.removeRenderPass`.
---@param pass any
function MOAISim.removeRenderPass(pass) end

---The same as `MOAIRenderMgr.clearRenderStack`.
function MOAISim.clearRenderStack() end

---Facts about the machine, as fields of the class. A desktop sets only `osBrand`, and the two folders for a packaged game; games may add their own.
---@class MOAIEnvironment
---@field EVENT_VALUE_CHANGED integer
---@field CONNECTION_TYPE_NONE integer
---@field CONNECTION_TYPE_WIFI integer
---@field CONNECTION_TYPE_WWAN integer
---@field OS_BRAND_ANDROID string
---@field OS_BRAND_IOS string
---@field OS_BRAND_LINUX string
---@field OS_BRAND_OSX string
---@field OS_BRAND_WEB string
---@field OS_BRAND_WINDOWS string
---@field OS_BRAND_UNAVAILABLE string
---@field osBrand string
---@field documentDirectory string?
---@field cacheDirectory string?
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIEnvironment = {}

---Sets a field of the class, and tells the listener.
---@param name string
---@param value any
function MOAIEnvironment.setValue(name, value) end

---Sets or clears the function for `EVENT_VALUE_CHANGED`.
---@param event integer
---@param listener? function
function MOAIEnvironment.setListener(event, listener) end

---Returns the function for an event.
---@param event integer
---@return function? listener
function MOAIEnvironment.getListener(event) end

---Returns a new random UUID. It follows `--seed`, so it is no secret.
---@return string guid
function MOAIEnvironment.generateGUID() end

---Returns the hardware address of a network adapter, or all zeros if there is none.
---@return string address
function MOAIEnvironment.getMACAddress() end

---The runtime's messages. A game can reword the warnings whose constants have a description here. The runtime never sends Moai's other messages.
---@class MOAILogMgr
---@field MOAI_BadCast_DS integer
---@field MOAI_FileNotFound_S integer
---@field MOAI_IndexNoReserved integer
---@field MOAI_IndexOutOfRange_DDD integer
---@field MOAI_ParamTypeMismatch_DSS integer
---@field MOAINode_AttributeNotFound integer
---@field MOAI_FunctionDeprecated_S integer
---@field MOAI_NewIsUnsupported integer
---@field MOAI_ParamTypeMismatch integer
---@field MOAIAction_Profile_PSFF integer
---@field MOAIBox2DBody_InvalidVertexCount_D integer
---@field MOAIBox2DBody_MissingInstance integer
---@field MOAIBox2DFixture_MissingInstance integer
---@field MOAIBox2DJoint_MissingInstance integer
---@field MOAIBox2DWorld_IsLocked integer
---@field MOAIGfxDevice_OpenGLError_S integer
---@field MOAIGfxResource_MissingDevice integer
---@field MOAIShader_ShaderInfoLog_S integer
---@field MOAITexture_MemoryUse_SDFS integer
---@field MOAITexture_NoFramebuffer integer
---@field MOAITexture_NonPowerOfTwo_SDD integer
---@field LOG_NONE integer
---@field LOG_ERROR integer
---@field LOG_WARNING integer
---@field LOG_STATUS integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAILogMgr = {}

---Writes text, with no line break added, to the log file if one is open, and else to standard output.
---@param text string
function MOAILogMgr.log(text) end

---Sends the log to a file, in place of standard error. Uncaught errors go to both.
---@param path string
function MOAILogMgr.openFile(path) end

---Closes the log file.
function MOAILogMgr.closeFile() end

---Hides the messages beyond a level. Uncaught errors are always shown.
---@param level? integer
function MOAILogMgr.setLogLevel(level) end

---Rewords a message, with `printf` conversions for its details. With no format, the message is off.
---@param message integer
---@param format? string
---@param level? integer
function MOAILogMgr.registerLogMessage(message, format, level) end

---Turns the warnings about argument types on or off. When they are off, a missing number counts as 0.
---@param enabled? boolean # false by default
function MOAILogMgr.setTypeCheckLuaParams(enabled) end

---Returns whether the runtime was built with its own assertions on.
---@return boolean isDebug
function MOAILogMgr.isDebugBuild() end

---A process that takes time. It runs while it is in the tree under the root action, and passes its time on to its children.
---@class MOAIAction: MOAIInstanceEventSource
---@field EVENT_STOP integer
MOAIAction = {}

---@return MOAIAction
function MOAIAction.new() end

---Makes the action a child of `parent`, or of the root, and unpauses it.
---@param parent? MOAIAction
---@return self
function MOAIAction:start(parent) end

---Takes the action out of the tree, and unpauses it.
---@return self
function MOAIAction:stop() end

---Makes the action a child of `parent`. With none, it is the same as `detach`.
---@param parent? MOAIAction
---@return self
function MOAIAction:attach(parent) end

---Takes the action out of the tree.
---@return self
function MOAIAction:detach() end

---Makes another action this one's last child.
---@param child MOAIAction
---@return self
function MOAIAction:addChild(child) end

---Detaches all the children.
---@return self
function MOAIAction:clear() end

---Pauses the action and its children, or resumes them.
---@param paused? boolean # true by default
function MOAIAction:pause(paused) end

---Scales the time that the action and its children get.
---@param factor? number # 1 by default
---@return self
function MOAIAction:throttle(factor) end

---Sets whether a plain action stops once it has no children. By default it does.
---@param stops? boolean # false by default
function MOAIAction:setAutoStop(stops) end

---Returns whether the action has a parent.
---@return boolean active
function MOAIAction:isActive() end

---Returns whether the action itself is paused.
---@return boolean paused
function MOAIAction:isPaused() end

---Returns whether the action has a parent and is not done.
---@return boolean busy
function MOAIAction:isBusy() end

---Returns whether the action has nothing left to do.
---@return boolean done
function MOAIAction:isDone() end

---The root of the action tree.
---@class MOAIActionMgr
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIActionMgr = {}

---Returns the root action, after making one if there is none.
---@return MOAIAction? root
function MOAIActionMgr.getRoot() end

---Replaces the root action with a `MOAIAction`, or with none. The actions under the old root stop running until it is set again, which is a way to pause a game.
---@param ... any
function MOAIActionMgr.setRoot(...) end

---Logs each time that a coroutine runs for more than 5 ms.
---@param enabled? boolean # false by default
function MOAIActionMgr.setProfilingEnabled(enabled) end

---Adds the place where the coroutine yielded to the log lines of `setProfilingEnabled`.
---@param enabled? boolean # false by default
function MOAIActionMgr.setThreadInfoEnabled(enabled) end

---An action that resumes a Lua function once in each step. `coroutine.yield()` returns the step's length.
---@class MOAICoroutine: MOAIAction
MOAICoroutine = {}

---@return MOAICoroutine
function MOAICoroutine.new() end

---Starts the action with a function and its arguments. It begins in this step, or in the next if none is running.
---@param body function
---@param ... any
function MOAICoroutine:run(body, ...) end

---Suspends the running coroutine until an action leaves the tree. It returns at once if that is not busy.
---@param action? MOAIAction
function MOAICoroutine.blockOnAction(action) end

---Returns the coroutine that is running.
---@return MOAICoroutine? coroutine
function MOAICoroutine.currentThread() end

---An action that runs through a span of time, once or again and again.
---@class MOAITimer: MOAIAction, MOAINode
---@field ATTR_TIME integer
---@field EVENT_TIMER_KEYFRAME integer
---@field EVENT_TIMER_LOOP integer
---@field EVENT_TIMER_BEGIN_SPAN integer
---@field EVENT_TIMER_END_SPAN integer
---@field NORMAL integer
---@field REVERSE integer
---@field CONTINUE integer
---@field CONTINUE_REVERSE integer
---@field LOOP integer
---@field LOOP_REVERSE integer
---@field PING_PONG integer
MOAITimer = {}

---@return MOAITimer
function MOAITimer.new() end

---Sets the span: from 0 to `first`, or from `first` to `second`.
---@param first number
---@param second? number
function MOAITimer:setSpan(first, second) end

---Sets the direction, and what happens at the end of the span.
---@param mode integer
function MOAITimer:setMode(mode) end

---Scales the timer's own time, but not its children's.
---@param speed number
function MOAITimer:setSpeed(speed) end

---Returns the speed.
---@return number speed
function MOAITimer:getSpeed() end

---Jumps to a time, without any events.
---@param seconds? number # 0 by default
function MOAITimer:setTime(seconds) end

---Returns the time. In the `CONTINUE` modes it goes on beyond the span.
---@return number seconds
function MOAITimer:getTime() end

---Returns the number of spans done since the start.
---@return integer count
function MOAITimer:getTimesExecuted() end

---Sets the curve whose keys fire `EVENT_TIMER_KEYFRAME`.
---@param curve? MOAIAnimCurveBase
function MOAITimer:setCurve(curve) end

---A timer that drives attributes from curves.
---@class MOAIAnim: MOAITimer
MOAIAnim = {}

---@return MOAIAnim
function MOAIAnim.new() end

---Removes all links, and makes room for this many.
---@param count integer
function MOAIAnim:reserveLinks(count) end

---Links a curve to an attribute. The curve sets the attribute, or with `relative` adds its changes to it. The span then ends where the longest curve does.
---@param index integer
---@param curve MOAIAnimCurveBase
---@param target MOAINode
---@param attr integer
---@param relative? boolean # false by default
function MOAIAnim:setLink(index, curve, target, attr, relative) end

---Drives the attributes as if time had run from `from` to `to`, without moving the timer.
---@param from? number # 0 by default
---@param to? number # from by default
function MOAIAnim:apply(from, to) end

---Returns the length of the longest curve.
---@return number seconds
function MOAIAnim:getLength() end

---A timer that adds to attributes as it runs, so that several can move one. The `move` and `seek` methods return one.
---@class MOAIEaseDriver: MOAITimer
MOAIEaseDriver = {}

---@return MOAIEaseDriver
function MOAIEaseDriver.new() end

---Removes all links, and makes room for this many.
---@param count integer
function MOAIEaseDriver:reserveLinks(count) end

---Eases an attribute. The rest is `amount [, ease]`, or `node, attr [, ease]` to chase that node's attribute.
---@param index integer
---@param target MOAINode
---@param attr integer
---@param ... any
function MOAIEaseDriver:setLink(index, target, attr, ...) end

---The shapes of an ease. `EASE_IN` starts fast and slows into its goal, `EASE_OUT` starts slowly, `SMOOTH` does both, and `FLAT` jumps at the end.
---@class MOAIEaseType
---@field EASE_IN integer
---@field EASE_OUT integer
---@field FLAT integer
---@field LINEAR integer
---@field SHARP_EASE_IN integer
---@field SHARP_EASE_OUT integer
---@field SHARP_SMOOTH integer
---@field SMOOTH integer
---@field SOFT_EASE_IN integer
---@field SOFT_EASE_OUT integer
---@field SOFT_SMOOTH integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIEaseType = {}

---Something with attributes that can be linked. It is updated at the end of each step in which it, or something upstream, has changed.
---@class MOAINode: MOAIInstanceEventSource
---@field EVENT_UPDATE integer
local MOAINode = {}

---Returns an attribute's number; 0 for an attribute of another kind.
---@param attr integer
---@return number value
function MOAINode:getAttr(attr) end

---Sets an attribute, and removes any link that feeds it.
---@param attr integer
---@param value number
function MOAINode:setAttr(attr, value) end

---Starts an ease that adds to an attribute.
---@param attr integer
---@param amount number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver action
function MOAINode:moveAttr(attr, amount, seconds, ease) end

---Starts an ease that takes an attribute to a goal.
---@param attr integer
---@param goal number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver action
function MOAINode:seekAttr(attr, goal, seconds, ease) end

---Feeds an attribute from one of another node's. The link keeps that node alive.
---@param attr integer
---@param source MOAINode
---@param sourceAttr? integer # attr by default
function MOAINode:setAttrLink(attr, source, sourceAttr) end

---Removes the link that feeds an attribute.
---@param attr integer
function MOAINode:clearAttrLink(attr) end

---Returns the node and the attribute that feed an attribute.
---@param attr integer
---@return MOAINode? source
---@return integer? sourceAttr
function MOAINode:getAttrLink(attr) end

---Makes this node update after another, whenever that one updates.
---@param source MOAINode
function MOAINode:setNodeLink(source) end

---Undoes `setNodeLink`.
---@param source MOAINode
function MOAINode:clearNodeLink(source) end

---Marks the node, and all that is downstream, for an update.
function MOAINode:scheduleUpdate() end

---Updates the node, and what has changed upstream, now.
function MOAINode:forceUpdate() end

---A node with numbered attributes, whose update is a Lua function.
---@class MOAIScriptNode: MOAINode
MOAIScriptNode = {}

---@return MOAIScriptNode
function MOAIScriptNode.new() end

---Makes the attributes up to `count`, all 0. They may be numbered from 0 or from 1.
---@param count integer
function MOAIScriptNode:reserveAttrs(count) end

---Sets the function that is called with the node at each update.
---@param callback? function
function MOAIScriptNode:setCallback(callback) end

---Keys in order of time. As a node, a curve turns `ATTR_TIME` into `ATTR_VALUE`.
---@class MOAIAnimCurveBase: MOAINode
---@field ATTR_TIME integer
---@field ATTR_VALUE integer
---@field CLAMP integer
---@field WRAP integer
---@field MIRROR integer
---@field APPEND integer
local MOAIAnimCurveBase = {}

---Removes all keys, and makes room for this many.
---@param count integer
function MOAIAnimCurveBase:reserveKeys(count) end

---Sets what the curve gives outside the span of its keys.
---@param mode? integer
function MOAIAnimCurveBase:setWrapMode(mode) end

---Returns the time from the first key to the last.
---@return number seconds
function MOAIAnimCurveBase:getLength() end

---A curve of numbers.
---@class MOAIAnimCurve: MOAIAnimCurveBase
MOAIAnimCurve = {}

---@return MOAIAnimCurve
function MOAIAnimCurve.new() end

---Sets a key, and the interpolation from it to the next key: the ease at weight 1, and linear at weight 0.
---@param index integer
---@param time number
---@param value? number # 0 by default
---@param ease? integer # SMOOTH by default
---@param weight? number # 1 by default
function MOAIAnimCurve:setKey(index, time, value, ease, weight) end

---Returns the curve's value at a time.
---@param time number
---@return number value
function MOAIAnimCurve:getValueAtTime(time) end

---A curve of vectors, for `MOAITransform.ATTR_TRANSLATE`.
---@class MOAIAnimCurveVec: MOAIAnimCurveBase
MOAIAnimCurveVec = {}

---@return MOAIAnimCurveVec
function MOAIAnimCurveVec.new() end

---Sets a key, and the interpolation from it to the next key.
---@param index integer
---@param time number
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param ease? integer # SMOOTH by default
---@param weight? number # 1 by default
function MOAIAnimCurveVec:setKey(index, time, x, y, z, ease, weight) end

---Returns the curve's value at a time.
---@param time number
---@return number x
---@return number y
---@return number z
function MOAIAnimCurveVec:getValueAtTime(time) end

---A curve of rotations, for `MOAITransform.ATTR_ROTATE_QUAT`.
---@class MOAIAnimCurveQuat: MOAIAnimCurveBase
MOAIAnimCurveQuat = {}

---@return MOAIAnimCurveQuat
function MOAIAnimCurveQuat.new() end

---Sets a key from three angles in degrees, and the interpolation from it to the next key.
---@param index integer
---@param time number
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param ease? integer # SMOOTH by default
---@param weight? number # 1 by default
function MOAIAnimCurveQuat:setKey(index, time, x, y, z, ease, weight) end

---Returns the three angles at a time.
---@param time number
---@return number x
---@return number y
---@return number z
function MOAIAnimCurveQuat:getValueAtTime(time) end

---A node with a place in the world. What it reports is as of its last update.
---@class MOAITransformBase: MOAINode
---@field TRANSFORM_TRAIT integer
---@field ATTR_WORLD_X_LOC integer
---@field ATTR_WORLD_Y_LOC integer
---@field ATTR_WORLD_Z_LOC integer
---@field ATTR_WORLD_X_SCL integer
---@field ATTR_WORLD_Y_SCL integer
---@field ATTR_WORLD_Z_SCL integer
---@field ATTR_WORLD_Z_ROT integer
local MOAITransformBase = {}

---Returns where the origin of model space is in the world.
---@return number x
---@return number y
---@return number z
function MOAITransformBase:getWorldLoc() end

---Returns the angle of the x axis in the world.
---@return number degrees
function MOAITransformBase:getWorldRot() end

---Returns the length of each axis in the world.
---@return number x
---@return number y
---@return number z
function MOAITransformBase:getWorldScl() end

---Returns the direction of the x axis in the world.
---@return number x
---@return number y
---@return number z
function MOAITransformBase:getWorldDir() end

---A location, a rotation in degrees, a scale and a pivot, relative to a parent. The `move` and `seek` methods start an ease, or act at once and return nothing if they are given no time.
---@class MOAITransform: MOAITransformBase
---@field INHERIT_TRANSFORM integer
---@field INHERIT_LOC integer
---@field ATTR_TRANSLATE integer
---@field ATTR_ROTATE_QUAT integer
---@field ATTR_X_LOC integer
---@field ATTR_Y_LOC integer
---@field ATTR_Z_LOC integer
---@field ATTR_X_ROT integer
---@field ATTR_Y_ROT integer
---@field ATTR_Z_ROT integer
---@field ATTR_X_SCL integer
---@field ATTR_Y_SCL integer
---@field ATTR_Z_SCL integer
---@field ATTR_X_PIV integer
---@field ATTR_Y_PIV integer
---@field ATTR_Z_PIV integer
MOAITransform = {}

---@return MOAITransform
function MOAITransform.new() end

---Returns the location.
---@return number x
---@return number y
---@return number z
function MOAITransform:getLoc() end

---Sets the location.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:setLoc(x, y, z) end

---Adds to the location.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:addLoc(x, y, z) end

---Changes the location over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:moveLoc(x, y, z, seconds, ease) end

---Takes the location to a goal over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:seekLoc(x, y, z, seconds, ease) end

---Returns the rotation. An update brings z within 0 to 360.
---@return number x
---@return number y
---@return number z
function MOAITransform:getRot() end

---Sets the rotation.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:setRot(x, y, z) end

---Adds to the rotation.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:addRot(x, y, z) end

---Changes the rotation over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:moveRot(x, y, z, seconds, ease) end

---Takes the rotation to a goal over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:seekRot(x, y, z, seconds, ease) end

---Returns the scale.
---@return number x
---@return number y
---@return number z
function MOAITransform:getScl() end

---Sets the scale.
---@param x? number # 0 by default
---@param y? number # x by default
---@param z? number # 1 by default
function MOAITransform:setScl(x, y, z) end

---Adds to the scale.
---@param x? number # 0 by default
---@param y? number # x by default
---@param z? number # 0 by default
function MOAITransform:addScl(x, y, z) end

---Changes the scale over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:moveScl(x, y, z, seconds, ease) end

---Takes the scale to a goal over time.
---@param x? number # 1 by default
---@param y? number # 1 by default
---@param z? number # 1 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:seekScl(x, y, z, seconds, ease) end

---Returns the pivot. It is the point of model space that is put at the location.
---@return number x
---@return number y
---@return number z
function MOAITransform:getPiv() end

---Sets the pivot.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:setPiv(x, y, z) end

---Adds to the pivot.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:addPiv(x, y, z) end

---Changes the pivot over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:movePiv(x, y, z, seconds, ease) end

---Takes the pivot to a goal over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:seekPiv(x, y, z, seconds, ease) end

---Changes the location, the rotation and the scale over time.
---@param locX? number # 0 by default
---@param locY? number # 0 by default
---@param locZ? number # 0 by default
---@param rotX? number # 0 by default
---@param rotY? number # 0 by default
---@param rotZ? number # 0 by default
---@param sclX? number # 0 by default
---@param sclY? number # 0 by default
---@param sclZ? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:move(locX, locY, locZ, rotX, rotY, rotZ, sclX, sclY, sclZ, seconds, ease) end

---Takes the location, the rotation and the scale to goals over time.
---@param locX? number # 0 by default
---@param locY? number # 0 by default
---@param locZ? number # 0 by default
---@param rotX? number # 0 by default
---@param rotY? number # 0 by default
---@param rotZ? number # 0 by default
---@param sclX? number # 1 by default
---@param sclY? number # 1 by default
---@param sclZ? number # 1 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform:seek(locX, locY, locZ, rotX, rotY, rotZ, sclX, sclY, sclZ, seconds, ease) end

---Shifts y and z by these amounts for each unit of x.
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:setShearByX(y, z) end

---Shifts x and z by these amounts for each unit of y.
---@param x? number # 0 by default
---@param z? number # 0 by default
function MOAITransform:setShearByY(x, z) end

---Shifts x and y by these amounts for each unit of z.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAITransform:setShearByZ(x, y) end

---Links `INHERIT_TRANSFORM` to a parent, or unlinks it.
---@param parent? MOAINode
function MOAITransform:setParent(parent) end

---Converts a point from model space to the world, as of the last update.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@return number x
---@return number y
---@return number z
function MOAITransform:modelToWorld(x, y, z) end

---Converts a point from the world to model space, as of the last update.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@return number x
---@return number y
---@return number z
function MOAITransform:worldToModel(x, y, z) end

---A transform whose methods leave out z, and turn about it.
---@class MOAITransform2D: MOAITransform
MOAITransform2D = {}

---@return MOAITransform2D
function MOAITransform2D.new() end

---Returns the location.
---@return number x
---@return number y
function MOAITransform2D:getLoc() end

---Sets the location.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAITransform2D:setLoc(x, y) end

---Adds to the location.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAITransform2D:addLoc(x, y) end

---Changes the location over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:moveLoc(x, y, seconds, ease) end

---Takes the location to a goal over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:seekLoc(x, y, seconds, ease) end

---Returns the rotation. An update brings it within 0 to 360.
---@return number degrees
function MOAITransform2D:getRot() end

---Sets the rotation.
---@param degrees? number # 0 by default
function MOAITransform2D:setRot(degrees) end

---Adds to the rotation.
---@param degrees? number # 0 by default
function MOAITransform2D:addRot(degrees) end

---Turns over time.
---@param degrees? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:moveRot(degrees, seconds, ease) end

---Takes the rotation to a goal over time.
---@param degrees? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:seekRot(degrees, seconds, ease) end

---Returns the scale.
---@return number x
---@return number y
function MOAITransform2D:getScl() end

---Sets the scale.
---@param x? number # 0 by default
---@param y? number # x by default
function MOAITransform2D:setScl(x, y) end

---Adds to the scale.
---@param x? number # 0 by default
---@param y? number # x by default
function MOAITransform2D:addScl(x, y) end

---Changes the scale over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:moveScl(x, y, seconds, ease) end

---Takes the scale to a goal over time.
---@param x? number # 1 by default
---@param y? number # 1 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:seekScl(x, y, seconds, ease) end

---Returns the pivot.
---@return number x
---@return number y
function MOAITransform2D:getPiv() end

---Sets the pivot.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAITransform2D:setPiv(x, y) end

---Adds to the pivot.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAITransform2D:addPiv(x, y) end

---Changes the pivot over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:movePiv(x, y, seconds, ease) end

---Takes the pivot to a goal over time.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:seekPiv(x, y, seconds, ease) end

---Changes the location, the rotation and the scale over time.
---@param locX? number # 0 by default
---@param locY? number # 0 by default
---@param degrees? number # 0 by default
---@param sclX? number # 0 by default
---@param sclY? number # 0 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:move(locX, locY, degrees, sclX, sclY, seconds, ease) end

---Takes the location, the rotation and the scale to goals over time.
---@param locX? number # 0 by default
---@param locY? number # 0 by default
---@param degrees? number # 0 by default
---@param sclX? number # 1 by default
---@param sclY? number # 1 by default
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAITransform2D:seek(locX, locY, degrees, sclX, sclY, seconds, ease) end

---Converts a point from model space to the world, as of the last update.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@return number x
---@return number y
function MOAITransform2D:modelToWorld(x, y) end

---Converts a point from the world to model space, as of the last update.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@return number x
---@return number y
function MOAITransform2D:worldToModel(x, y) end

---A colour, with channels from 0 to 1. Alpha is premultiplied, so a fade scales all four.
---@class MOAIColor: MOAINode
---@field COLOR_TRAIT integer
---@field INHERIT_COLOR integer
---@field ADD_COLOR integer
---@field ATTR_R_COL integer
---@field ATTR_G_COL integer
---@field ATTR_B_COL integer
---@field ATTR_A_COL integer
MOAIColor = {}

---@return MOAIColor
function MOAIColor.new() end

---Returns the colour, without what it inherits.
---@return number r
---@return number g
---@return number b
---@return number a
function MOAIColor:getColor() end

---Sets the colour.
---@param r number
---@param g number
---@param b number
---@param a? number # 1 by default
function MOAIColor:setColor(r, g, b, a) end

---Sets whether the colour has straight alpha, so that alpha alone fades it. The stage's props have it.
---@param isStraight? boolean # true by default
function MOAIColor:setStraightAlpha(isStraight) end

---Changes the colour over time, or at once and with no result if the time is 0.
---@param r number
---@param g number
---@param b number
---@param a number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIColor:moveColor(r, g, b, a, seconds, ease) end

---Takes the colour to a goal over time, or at once and with no result if the time is 0.
---@param r number
---@param g number
---@param b number
---@param a number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIColor:seekColor(r, g, b, a, seconds, ease) end

---Links `INHERIT_COLOR` to a parent, or unlinks it.
---@param parent? MOAINode
function MOAIColor:setParent(parent) end

---Something to draw: one item of a deck, with a transform and a colour.
---@class MOAIProp: MOAIColor, MOAITransform
---@field ATTR_INDEX integer
---@field ATTR_PARTITION integer
---@field ATTR_SHADER integer
---@field ATTR_BLEND_MODE integer
---@field ATTR_LOCAL_VISIBLE integer
---@field ATTR_VISIBLE integer
---@field INHERIT_VISIBLE integer
---@field FRAME_TRAIT integer
---@field INHERIT_FRAME integer
---@field BLEND_NORMAL integer
---@field BLEND_ADD integer
---@field BLEND_MULTIPLY integer
---@field GL_DST_ALPHA integer
---@field GL_DST_COLOR integer
---@field GL_ONE integer
---@field GL_ONE_MINUS_DST_ALPHA integer
---@field GL_ONE_MINUS_DST_COLOR integer
---@field GL_ONE_MINUS_SRC_ALPHA integer
---@field GL_ONE_MINUS_SRC_COLOR integer
---@field GL_SRC_ALPHA integer
---@field GL_SRC_ALPHA_SATURATE integer
---@field GL_SRC_COLOR integer
---@field GL_ZERO integer
---@field GL_FUNC_ADD integer
---@field GL_FUNC_REVERSE_SUBTRACT integer
---@field GL_FUNC_SUBTRACT integer
---@field CULL_NONE integer
---@field CULL_ALL integer
---@field CULL_BACK integer
---@field CULL_FRONT integer
---@field DEPTH_TEST_DISABLE integer
---@field DEPTH_TEST_ALWAYS integer
---@field DEPTH_TEST_EQUAL integer
---@field DEPTH_TEST_LESS integer
---@field DEPTH_TEST_LESS_EQUAL integer
---@field DEPTH_TEST_GREATER_EQUAL integer
---@field DEPTH_TEST_GREATER integer
---@field DEPTH_TEST_NEVER integer
---@field DEPTH_TEST_NOTEQUAL integer
---@field STENCIL_OFF integer
---@field STENCIL_WRITE integer
---@field STENCIL_INSIDE integer
---@field STENCIL_OUTSIDE integer
MOAIProp = {}

---@return MOAIProp
function MOAIProp.new() end

---Sets the deck that the prop shows an item of.
---@param deck? MOAIDeck
function MOAIProp:setDeck(deck) end

---Returns the deck.
---@return MOAIDeck? deck
function MOAIProp:getDeck() end

---Chooses the deck's item, from 1. The index may carry tile flags.
---@param index? integer # 1 by default
function MOAIProp:setIndex(index) end

---Returns the index.
---@return integer index
function MOAIProp:getIndex() end

---Makes the prop a tile map, which shows an item of its deck in each cell, scaled by the grid's tile size.
---@param grid? MOAIGrid
function MOAIProp:setGrid(grid) end

---Returns the grid.
---@return MOAIGrid? grid
function MOAIProp:getGrid() end

---Scales each tile of the grid about its centre.
---@param x? number # 1 by default
---@param y? number # 1 by default
function MOAIProp:setGridScale(x, y) end

---Sets whether the layer sorts each tile of the grid by itself, so that other props can stand between tiles.
---@param expand? boolean # false by default
function MOAIProp:setExpandForSort(expand) end

---Sends the index through a remapper.
---@param remapper? MOAIDeckRemapper
function MOAIProp:setRemapper(remapper) end

---Uses a texture in place of the deck's, and returns it. A file or an image is loaded as by `MOAITexture:load`.
---@param source? MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string
---@param flags? integer
---@return MOAITextureBase? texture
function MOAIProp:setTexture(source, flags) end

---Returns the prop's own texture.
---@return MOAITextureBase? texture
function MOAIProp:getTexture() end

---Uses a shader in place of the deck's.
---@param shader? MOAIShader
function MOAIProp:setShader(shader) end

---Returns the prop's own shader.
---@return MOAIShader? shader
function MOAIProp:getShader() end

---Moves the prop into a partition or a layer, or with neither out of its partition.
---@param holder? MOAILuaObject
function MOAIProp:setPartition(holder) end

---The same as `setPartition`.
---@param layer? MOAILuaObject
function MOAIProp:setLayer(layer) end

---Returns the partition that the prop is in.
---@return MOAIPartition? partition
function MOAIProp:getPartition() end

---Applies a transform to the texture coordinates.
---@param transform? MOAITransform
function MOAIProp:setUVTransform(transform) end

---Takes a parent's transform, colour and visibility, as far as it has them. With none, it unlinks all three.
---@param parent? MOAINode
function MOAIProp:setParent(parent) end

---Shows or hides the prop, and those that inherit its visibility.
---@param visible? boolean # true by default
function MOAIProp:setVisible(visible) end

---Returns whether neither the prop nor a parent is hidden.
---@return boolean visible
function MOAIProp:isVisible() end

---Sets the place in the default order: higher is in front. With none, the partition gives its next number.
---@param priority? integer
function MOAIProp:setPriority(priority) end

---Returns the priority, if it has one yet.
---@return integer? priority
function MOAIProp:getPriority() end

---Sets how the prop mixes with what is behind: by a `BLEND_` constant, or by two `GL_` factors, its own first.
---@param ... any
function MOAIProp:setBlendMode(...) end

---Sets whether the two blended colours are added or subtracted.
---@param equation? integer
function MOAIProp:setBlendEquation(equation) end

---Sets which faces are not drawn.
---@param mode? integer
function MOAIProp:setCullMode(mode) end

---Sets the test against the depth buffer.
---@param test? integer
function MOAIProp:setDepthTest(test) end

---Sets whether a prop with a depth test also writes its depth.
---@param writes? boolean # true by default
function MOAIProp:setDepthMask(writes) end

---With `STENCIL_WRITE`, the prop is not seen, but marks its pixels with a value from 0 to 255 for the rest of the frame. Props after it are drawn only `STENCIL_INSIDE` or `STENCIL_OUTSIDE` the pixels that have their value. A layer's setting applies to its props that have none.
---@param mode? integer
---@param value? integer # 1 by default
function MOAIProp:setStencil(mode, value) end

---Sets whether the prop turns to face the camera.
---@param billboard? boolean # false by default
function MOAIProp:setBillboard(billboard) end

---Draws the prop only within a rectangle.
---@param scissor? MOAIScissorRect
function MOAIProp:setScissorRect(scissor) end

---Returns the scissor rectangle.
---@return MOAIScissorRect? scissor
function MOAIProp:getScissorRect() end

---Sets the bounds in model space, for culling and picking. With no arguments, the deck's bounds are used again.
---@param xMin? number
---@param yMin? number
---@param zMin? number
---@param xMax? number
---@param yMax? number
---@param zMax? number
function MOAIProp:setBounds(xMin, yMin, zMin, xMax, yMax, zMax) end

---Returns the bounds in model space, if the prop has any.
---@return number? xMin
---@return number? yMin
---@return number? zMin
---@return number? xMax
---@return number? yMax
---@return number? zMax
function MOAIProp:getBounds() end

---Returns the size of those bounds.
---@return number? width
---@return number? height
---@return number? depth
function MOAIProp:getDims() end

---Updates a prop that is in a partition, and returns its bounds in the world.
---@return number? xMin
---@return number? yMin
---@return number? zMin
---@return number? xMax
---@return number? yMax
---@return number? zMax
function MOAIProp:getWorldBounds() end

---Returns whether a point in the world is within the bounds, grown by `pad`.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param pad? number # 0 by default
---@return boolean inside
function MOAIProp:inside(x, y, z, pad) end

---A prop with the methods of `MOAITransform2D`.
---@class MOAIProp2D: MOAITransform2D, MOAIProp
MOAIProp2D = {}

---@return MOAIProp2D
function MOAIProp2D.new() end

---Sets the bounds in model space. With no arguments, the deck's bounds are used again.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIProp2D:setFrame(xMin, yMin, xMax, yMax) end

---Returns the bounds in model space, if the prop has any.
---@return number? xMin
---@return number? yMin
---@return number? xMax
---@return number? yMax
function MOAIProp2D:getRect() end

---Draws a partition's props through a viewport and a camera. Its own colour tints them, and its own transform moves the viewport within the window.
---@class MOAILayer: MOAIClearableView, MOAIProp
---@field SORT_NONE integer
---@field SORT_ISO integer
---@field SORT_PRIORITY_ASCENDING integer
---@field SORT_PRIORITY_DESCENDING integer
---@field SORT_X_ASCENDING integer
---@field SORT_X_DESCENDING integer
---@field SORT_Y_ASCENDING integer
---@field SORT_Y_DESCENDING integer
---@field SORT_Z_ASCENDING integer
---@field SORT_Z_DESCENDING integer
---@field SORT_VECTOR_ASCENDING integer
---@field SORT_VECTOR_DESCENDING integer
MOAILayer = {}

---@return MOAILayer
function MOAILayer.new() end

---Adds a prop to the layer's partition, which is made if there is none.
---@param prop MOAIProp
function MOAILayer:insertProp(prop) end

---Takes a prop out of the layer's partition.
---@param prop MOAIProp
function MOAILayer:removeProp(prop) end

---Takes all props out of the layer's partition.
function MOAILayer:clear() end

---Draws the outlines of a world's bodies and joints behind the layer's props.
---@param physics? MOAIBox2DWorld
function MOAILayer:setBox2DWorld(physics) end

---Sets the partition, which other layers may share.
---@param partition? MOAIPartition
function MOAILayer:setPartition(partition) end

---Returns the partition, if it has one yet.
---@return MOAIPartition? partition
function MOAILayer:getPartition() end

---Sets the viewport. Without one, the layer draws nothing.
---@param viewport MOAIViewport
function MOAILayer:setViewport(viewport) end

---Sets the camera. Without one, the layer shows z from -1 to 1.
---@param camera? MOAICamera
function MOAILayer:setCamera(camera) end

---Returns the viewport.
---@return MOAIViewport? viewport
function MOAILayer:getViewport() end

---Returns the camera.
---@return MOAICamera? camera
function MOAILayer:getCamera() end

---Sets how much of the camera's movement the layer follows on each axis.
---@param x? number # 1 by default
---@param y? number # 1 by default
---@param z? number # 1 by default
function MOAILayer:setParallax(x, y, z) end

---Sets the order of drawing. Props that tie are drawn in the order in which they were inserted.
---@param mode? integer
function MOAILayer:setSortMode(mode) end

---Returns the order of drawing.
---@return integer mode
function MOAILayer:getSortMode() end

---Sets the weights of location and priority in the `SORT_VECTOR` modes.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param priority? number # 1 by default
function MOAILayer:setSortScale(x, y, z, priority) end

---Returns the weights of x, y and priority.
---@return number x
---@return number y
---@return number priority
function MOAILayer:getSortScale() end

---Sets whether props are culled by the box around the view, which is the default, or by the view's frustum.
---@param byBox? boolean # false by default
function MOAILayer:setPartitionCull2D(byBox) end

---Sets whether debug lines are drawn over this layer.
---@param shown? boolean # true by default
function MOAILayer:showDebugLines(shown) end

---Returns the point of the world under a point of the window, and the direction in which the camera looks there.
---@param x number
---@param y number
---@param z? number # 0 by default
---@return number x
---@return number y
---@return number z
---@return number dx
---@return number dy
---@return number dz
function MOAILayer:wndToWorld(x, y, z) end

---Returns where a point of the world is in the window.
---@param x number
---@param y number
---@param z? number # 0 by default
---@return number x
---@return number y
---@return number z
function MOAILayer:worldToWnd(x, y, z) end

---Returns the centre of a rectangle, and the window units to a world unit at which it fits the viewport.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param x? number # 0 by default
---@param y? number # 0 by default
---@return number x
---@return number y
---@return number zoom
function MOAILayer:getFitting(xMin, yMin, xMax, yMax, x, y) end

---A layer with the methods of `MOAITransform2D`.
---@class MOAILayer2D: MOAITransform2D, MOAILayer
MOAILayer2D = {}

---@return MOAILayer2D
function MOAILayer2D.new() end

---Sets the weights of location and priority in the `SORT_VECTOR` modes.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param priority? number # 1 by default
function MOAILayer2D:setSortScale(x, y, priority) end

---Returns the point of the world under a point of the window.
---@param x number
---@param y number
---@return number x
---@return number y
function MOAILayer2D:wndToWorld(x, y) end

---Returns where a point of the world is in the window.
---@param x number
---@param y number
---@return number x
---@return number y
function MOAILayer2D:worldToWnd(x, y) end

---A transform that layers look through, along its negative z axis. It begins with perspective.
---@class MOAICamera: MOAITransform
MOAICamera = {}

---@return MOAICamera
function MOAICamera.new() end

---Sets the horizontal field of view.
---@param degrees? number # 60 by default
function MOAICamera:setFieldOfView(degrees) end

---Returns the horizontal field of view.
---@return number degrees
function MOAICamera:getFieldOfView() end

---Returns the distance at which `width` units fill the view.
---@param width number
---@return number distance
function MOAICamera:getFocalLength(width) end

---Sets the distance at which the view begins.
---@param distance? number # 1 by default
function MOAICamera:setNearPlane(distance) end

---Returns the distance at which the view begins.
---@return number distance
function MOAICamera:getNearPlane() end

---Sets the distance at which the view ends.
---@param distance? number # 10000 by default
function MOAICamera:setFarPlane(distance) end

---Returns the distance at which the view ends.
---@return number distance
function MOAICamera:getFarPlane() end

---Turns perspective off, or on again.
---@param orthographic? boolean # true by default
function MOAICamera:setOrtho(orthographic) end

---A camera without perspective that sees z from -1 to 1, with the methods of `MOAITransform2D`.
---@class MOAICamera2D: MOAITransform2D, MOAICamera
MOAICamera2D = {}

---@return MOAICamera2D
function MOAICamera2D.new() end

---Sets the distance at which the view ends.
---@param distance? number # -1 by default
function MOAICamera2D:setFarPlane(distance) end

---An action that moves and scales a 2D camera. The fit is what shows all the anchors, and the target is the fit kept within the bounds.
---@class MOAICameraFitter2D: MOAIAction, MOAINode
---@field FITTING_MODE_SEEK_LOC integer
---@field FITTING_MODE_SEEK_SCALE integer
---@field FITTING_MODE_APPLY_ANCHORS integer
---@field FITTING_MODE_APPLY_BOUNDS integer
---@field FITTING_MODE_DEFAULT integer
---@field FITTING_MODE_MASK integer
MOAICameraFitter2D = {}

---@return MOAICameraFitter2D
function MOAICameraFitter2D.new() end

---Sets the transform that is moved.
---@param camera? MOAITransform
function MOAICameraFitter2D:setCamera(camera) end

---Sets the viewport to fit to. Without one, the target does not change.
---@param viewport? MOAIViewport
function MOAICameraFitter2D:setViewport(viewport) end

---Adds an anchor.
---@param anchor MOAICameraAnchor2D
function MOAICameraFitter2D:insertAnchor(anchor) end

---Removes an anchor.
---@param anchor MOAICameraAnchor2D
function MOAICameraFitter2D:removeAnchor(anchor) end

---Removes all anchors.
function MOAICameraFitter2D:clearAnchors() end

---Keeps the view within a rectangle of the world. With no arguments, it may go anywhere.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAICameraFitter2D:setBounds(xMin, yMin, xMax, yMax) end

---Sets the least width and height to show around the anchors.
---@param size? number # 0 by default
function MOAICameraFitter2D:setMin(size) end

---Sets the fraction of the distance to the target, from 0 to 1, that the camera still has to go after each step.
---@param share? number # 0 by default
function MOAICameraFitter2D:setDamper(share) end

---Turns on bits of the mode.
---@param bits? integer
function MOAICameraFitter2D:setFitMode(bits) end

---Turns off bits of the mode.
---@param bits? integer
function MOAICameraFitter2D:clearFitMode(bits) end

---Returns the mode.
---@return integer bits
function MOAICameraFitter2D:getFitMode() end

---Sets the fit's location, and stops applying the anchors. `snap` takes the camera there at once.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param snap? boolean # false by default
function MOAICameraFitter2D:setFitLoc(x, y, snap) end

---Sets the fit's scale, and stops applying the anchors. `snap` gives it to the camera at once.
---@param scale? number # 1 by default
---@param snap? boolean # false by default
function MOAICameraFitter2D:setFitScale(scale, snap) end

---Returns the fit's location.
---@return number x
---@return number y
function MOAICameraFitter2D:getFitLoc() end

---Returns the fit's scale.
---@return number scale
function MOAICameraFitter2D:getFitScale() end

---Returns the target's location.
---@return number x
---@return number y
function MOAICameraFitter2D:getTargetLoc() end

---Returns the target's scale.
---@return number scale
function MOAICameraFitter2D:getTargetScale() end

---Returns how far the camera is from the target, with the scale as a third coordinate.
---@return number distance
function MOAICameraFitter2D:getFitDistance() end

---Takes a transform, or the camera, straight to the target.
---@param transform? MOAITransform
function MOAICameraFitter2D:snapToTarget(transform) end

---A rectangle that a camera fitter keeps in view.
---@class MOAICameraAnchor2D: MOAINode
---@field INHERIT_LOC integer
MOAICameraAnchor2D = {}

---@return MOAICameraAnchor2D
function MOAICameraAnchor2D.new() end

---Makes the anchor follow a transform's location in the world.
---@param parent? MOAINode
function MOAICameraAnchor2D:setParent(parent) end

---Sets the rectangle, around that location.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAICameraAnchor2D:setRect(xMin, yMin, xMax, yMax) end

---A transform that lies, in one layer, over a transform of another. Use it to pin a label to something in the world.
---@class MOAILayerBridge: MOAITransform
MOAILayerBridge = {}

---@return MOAILayerBridge
function MOAILayerBridge.new() end

---Makes the bridge follow `source`, and the cameras and viewports of both layers. Its own location is then ignored.
---@param source MOAITransform
---@param sourceLayer MOAILayer
---@param destLayer MOAILayer
function MOAILayerBridge:init(source, sourceLayer, destLayer) end

---A rectangle of the window, and how much of the world it shows.
---@class MOAIViewport: MOAILuaObject
MOAIViewport = {}

---@return MOAIViewport
function MOAIViewport.new() end

---Sets the rectangle in window units: a width and a height, or the upper left and the lower right corner.
---@param firstX number
---@param firstY number
---@param secondX? number
---@param secondY? number
function MOAIViewport:setSize(firstX, firstY, secondX, secondY) end

---Returns the size in window units.
---@return number width
---@return number height
function MOAIViewport:getSize() end

---Returns the rectangle in window units.
---@return number xMin
---@return number yMin
---@return number xMax
---@return number yMax
function MOAIViewport:getFrame() end

---Sets how many world units show across and up. A negative flips the axis; a 0 keeps the aspect.
---@param x number
---@param y number
function MOAIViewport:setScale(x, y) end

---Moves the world's origin, which is in the middle at 0, 0 and in the upper left at -1, 1.
---@param x number
---@param y number
function MOAIViewport:setOffset(x, y) end

---Turns the view.
---@param degrees? number # 0 by default
function MOAIViewport:setRotation(degrees) end

---A set of props that can be searched by their bounds, as of their last update. Lists come in the order of insertion, unless a query is given one of `MOAILayer`'s sort modes.
---@class MOAIPartition: MOAILuaObject
---@field PLANE_XY integer
---@field PLANE_XZ integer
---@field PLANE_YZ integer
MOAIPartition = {}

---@return MOAIPartition
function MOAIPartition.new() end

---Adds a prop, which leaves any other partition.
---@param prop MOAIProp
function MOAIPartition:insertProp(prop) end

---Takes a prop out.
---@param prop MOAIProp
function MOAIPartition:removeProp(prop) end

---Takes all props out.
function MOAIPartition:clear() end

---Returns all the props.
---@param sortMode? number
---@param xWeight? number
---@param yWeight? number
---@param zWeight? number
---@param priorityWeight? number
---@return MOAIProp ...
function MOAIPartition:propList(sortMode, xWeight, yWeight, zWeight, priorityWeight) end

---Returns the props that a point is `inside`.
---@param x number
---@param y number
---@param z? number # 0 by default
---@param sortMode? number
---@param xWeight? number
---@param yWeight? number
---@param zWeight? number
---@param priorityWeight? number
---@return MOAIProp ...
function MOAIPartition:propListForPoint(x, y, z, sortMode, xWeight, yWeight, zWeight, priorityWeight) end

---Returns the prop at a point that sorts last: by default, the one with the highest priority.
---@param x number
---@param y number
---@param z? number # 0 by default
---@param sortMode? number
---@param xWeight? number
---@param yWeight? number
---@param zWeight? number
---@param priorityWeight? number
---@return MOAIProp? prop
function MOAIPartition:propForPoint(x, y, z, sortMode, xWeight, yWeight, zWeight, priorityWeight) end

---Returns the props that overlap a rectangle in the plane z = 0.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param sortMode? number
---@param xWeight? number
---@param yWeight? number
---@param zWeight? number
---@param priorityWeight? number
---@return MOAIProp ...
function MOAIPartition:propListForRect(xMin, yMin, xMax, yMax, sortMode, xWeight, yWeight, zWeight, priorityWeight) end

---Returns the props on a ray, by default the nearest first. It takes what `MOAILayer:wndToWorld` returns.
---@param originX number
---@param originY number
---@param originZ number
---@param directionX number
---@param directionY number
---@param directionZ number
---@param sortMode? number
---@param xWeight? number
---@param yWeight? number
---@param zWeight? number
---@param priorityWeight? number
---@return MOAIProp ...
function MOAIPartition:propListForRay(originX, originY, originZ, directionX, directionY, directionZ, sortMode, xWeight, yWeight, zWeight, priorityWeight) end

---Returns the nearest prop on a ray.
---@param originX number
---@param originY number
---@param originZ number
---@param directionX number
---@param directionY number
---@param directionZ number
---@return MOAIProp? prop
function MOAIPartition:propForRay(originX, originY, originZ, directionX, directionY, directionZ) end

---Makes room for this many cell sizes. This only affects speed, and the partition does well without.
---@param count integer
function MOAIPartition:reserveLevels(count) end

---Sets one of the cell sizes. The grid is endless, so Moai's further two arguments are not needed.
---@param level integer
---@param cellSize number
function MOAIPartition:setLevel(level, cellSize) end

---Sets the plane over which most props are spread. This only affects speed.
---@param plane? integer
function MOAIPartition:setPlane(plane) end

---A rectangle in the world that props can be confined to. If it is turned, the upright rectangle around it is used.
---@class MOAIScissorRect: MOAITransform
MOAIScissorRect = {}

---@return MOAIScissorRect
function MOAIScissorRect.new() end

---Sets the rectangle, in model space.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIScissorRect:setRect(xMin, yMin, xMax, yMax) end

---Returns the rectangle.
---@return number xMin
---@return number yMin
---@return number xMax
---@return number yMax
function MOAIScissorRect:getRect() end

---Confines this rectangle to another.
---@param outer? MOAIScissorRect
function MOAIScissorRect:setScissorRect(outer) end

---Shapes for props to show, numbered from 1. A quad's corners go upper left, upper right, lower right, lower left.
---@class MOAIDeck: MOAILuaObject
local MOAIDeck = {}

---Takes the bounds of the items, for culling, picking and sorting, from a bounds deck.
---@param deck? MOAIBoundsDeck
function MOAIDeck:setBoundsDeck(deck) end

---Sets the texture, and returns it. A file or an image is loaded as by `MOAITexture:load`.
---@param source? MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string
---@param flags? integer
---@return MOAITextureBase? texture
function MOAIDeck:setTexture(source, flags) end

---Sets the shader. With none, the built-in one for this kind of deck is used.
---@param shader? MOAIShader
function MOAIDeck:setShader(shader) end

---A deck of one quad. A new one is a unit square with the whole texture, upright when y points up.
---@class MOAIGfxQuad2D: MOAIDeck
---@field FILTER_BILERP integer
---@field FILTER_POINT integer
MOAIGfxQuad2D = {}

---@return MOAIGfxQuad2D
function MOAIGfxQuad2D.new() end

---Makes the quad a rectangle.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIGfxQuad2D:setRect(xMin, yMin, xMax, yMax) end

---Sets the corners of the quad.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
function MOAIGfxQuad2D:setQuad(x0, y0, x1, y1, x2, y2, x3, y3) end

---Sets the texture coordinates at the rectangle's first and second corner. The top of an image is at v = 0.
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
function MOAIGfxQuad2D:setUVRect(u0, v0, u1, v1) end

---Sets the texture coordinates at each corner.
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
---@param u2 number
---@param v2 number
---@param u3 number
---@param v3 number
function MOAIGfxQuad2D:setUVQuad(u0, v0, u1, v1, u2, v2, u3, v3) end

---Applies a transform to all corners permanently.
---@param transform MOAITransform
function MOAIGfxQuad2D:transform(transform) end

---Applies a transform to all texture coordinates permanently.
---@param transform MOAITransform
function MOAIGfxQuad2D:transformUV(transform) end

---A deck of quads on one texture.
---@class MOAIGfxQuadDeck2D: MOAIDeck
MOAIGfxQuadDeck2D = {}

---@return MOAIGfxQuadDeck2D
function MOAIGfxQuadDeck2D.new() end

---Removes all quads, and makes this many unit squares.
---@param count integer
function MOAIGfxQuadDeck2D:reserve(count) end

---Makes a quad a rectangle.
---@param index integer
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIGfxQuadDeck2D:setRect(index, xMin, yMin, xMax, yMax) end

---Sets the corners of a quad.
---@param index integer
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
function MOAIGfxQuadDeck2D:setQuad(index, x0, y0, x1, y1, x2, y2, x3, y3) end

---Sets a quad's texture coordinates at the rectangle's first and second corner.
---@param index integer
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
function MOAIGfxQuadDeck2D:setUVRect(index, u0, v0, u1, v1) end

---Sets a quad's texture coordinates at each corner.
---@param index integer
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
---@param u2 number
---@param v2 number
---@param u3 number
---@param v3 number
function MOAIGfxQuadDeck2D:setUVQuad(index, u0, v0, u1, v1, u2, v2, u3, v3) end

---Applies a transform to all corners permanently.
---@param transform MOAITransform
function MOAIGfxQuadDeck2D:transform(transform) end

---Applies a transform to all texture coordinates permanently.
---@param transform MOAITransform
function MOAIGfxQuadDeck2D:transformUV(transform) end

---A deck whose items are assembled from several quads. Each is a list of pairs of a quad and a UV quad.
---@class MOAIGfxQuadListDeck2D: MOAIDeck
MOAIGfxQuadListDeck2D = {}

---@return MOAIGfxQuadListDeck2D
function MOAIGfxQuadListDeck2D.new() end

---Removes all quads, and makes room for this many.
---@param count integer
function MOAIGfxQuadListDeck2D:reserveQuads(count) end

---Removes all UV quads, and makes room for this many.
---@param count integer
function MOAIGfxQuadListDeck2D:reserveUVQuads(count) end

---Removes all pairs, and makes room for this many.
---@param count integer
function MOAIGfxQuadListDeck2D:reservePairs(count) end

---Removes all lists, and makes room for this many.
---@param count integer
function MOAIGfxQuadListDeck2D:reserveLists(count) end

---Pairs a UV quad with a quad.
---@param index integer
---@param uvQuad integer
---@param quad integer
function MOAIGfxQuadListDeck2D:setPair(index, uvQuad, quad) end

---Makes an item from `count` consecutive pairs.
---@param index integer
---@param firstPair integer
---@param count integer
function MOAIGfxQuadListDeck2D:setList(index, firstPair, count) end

---Makes a quad a rectangle.
---@param index integer
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIGfxQuadListDeck2D:setRect(index, xMin, yMin, xMax, yMax) end

---Sets the corners of a quad.
---@param index integer
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
function MOAIGfxQuadListDeck2D:setQuad(index, x0, y0, x1, y1, x2, y2, x3, y3) end

---Sets a UV quad's coordinates at the rectangle's first and second corner.
---@param index integer
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
function MOAIGfxQuadListDeck2D:setUVRect(index, u0, v0, u1, v1) end

---Sets a UV quad's coordinates at each corner.
---@param index integer
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
---@param u2 number
---@param v2 number
---@param u3 number
---@param v3 number
function MOAIGfxQuadListDeck2D:setUVQuad(index, u0, v0, u1, v1, u2, v2, u3, v3) end

---Applies a transform to all corners permanently.
---@param transform MOAITransform
function MOAIGfxQuadListDeck2D:transform(transform) end

---Applies a transform to all texture coordinates permanently.
---@param transform MOAITransform
function MOAIGfxQuadListDeck2D:transformUV(transform) end

---A deck of equal tiles, cut from the texture row by row from the upper left.
---@class MOAITileDeck2D: MOAIGridSpace, MOAIDeck
MOAITileDeck2D = {}

---@return MOAITileDeck2D
function MOAITileDeck2D.new() end

---Cuts the texture into columns and rows. The cell, its offset and the tile within it are fractions of the texture.
---@param columns integer
---@param rows integer
---@param cellX? number
---@param cellY? number
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param tileX? number
---@param tileY? number
function MOAITileDeck2D:setSize(columns, rows, cellX, cellY, x, y, tileX, tileY) end

---Makes the quad that shows a tile a rectangle.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAITileDeck2D:setRect(xMin, yMin, xMax, yMax) end

---Sets the corners of the quad that shows a tile.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
function MOAITileDeck2D:setQuad(x0, y0, x1, y1, x2, y2, x3, y3) end

---Sets the place within a tile, from -0.5 to 0.5, at the rectangle's first and second corner.
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
function MOAITileDeck2D:setUVRect(u0, v0, u1, v1) end

---Sets the place within a tile, from -0.5 to 0.5, at each corner.
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
---@param u2 number
---@param v2 number
---@param u3 number
---@param v3 number
function MOAITileDeck2D:setUVQuad(u0, v0, u1, v1, u2, v2, u3, v3) end

---Applies a transform to all corners permanently.
---@param transform MOAITransform
function MOAITileDeck2D:transform(transform) end

---Applies a transform to all texture coordinates permanently.
---@param transform MOAITransform
function MOAITileDeck2D:transformUV(transform) end

---A panel cut into rows and columns. When its prop is scaled up, only those that stretch grow, so that corners and borders keep their size.
---@class MOAIStretchPatch2D: MOAIDeck
MOAIStretchPatch2D = {}

---@return MOAIStretchPatch2D
function MOAIStretchPatch2D.new() end

---Sets the rectangle at a scale of 1.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIStretchPatch2D:setRect(xMin, yMin, xMax, yMax) end

---Removes all rows, and makes this many.
---@param count integer
function MOAIStretchPatch2D:reserveRows(count) end

---Removes all columns, and makes this many.
---@param count integer
function MOAIStretchPatch2D:reserveColumns(count) end

---Sets a row's fraction of the height, from 0 to 1, and whether it stretches.
---@param row integer
---@param share number
---@param stretches? boolean # false by default
function MOAIStretchPatch2D:setRow(row, share, stretches) end

---Sets a column's fraction of the width, from 0 to 1, and whether it stretches.
---@param column integer
---@param share number
---@param stretches? boolean # false by default
function MOAIStretchPatch2D:setColumn(column, share, stretches) end

---Removes all items, and makes this many that show the whole texture.
---@param count integer
function MOAIStretchPatch2D:reserveUVRects(count) end

---Sets an item's texture coordinates at the rectangle's first and second corner.
---@param index integer
---@param u0 number
---@param v0 number
---@param u1 number
---@param v1 number
function MOAIStretchPatch2D:setUVRect(index, u0, v0, u1, v1) end

---A deck whose items a Lua function draws.
---@class MOAIScriptDeck: MOAIDeck
MOAIScriptDeck = {}

---@return MOAIScriptDeck
function MOAIScriptDeck.new() end

---Sets the function that draws an item in its prop's space. It gets the index, an x and y offset, and an x and y scale.
---@param callback? function
function MOAIScriptDeck:setDrawCallback(callback) end

---Sets the bounds of every item. An item with no bounds is never drawn.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIScriptDeck:setRect(xMin, yMin, xMax, yMax) end

---Sets a function that gets an index and returns that item's bounds, in place of `setRect`.
---@param callback? function
function MOAIScriptDeck:setRectCallback(callback) end

---Sets a function that returns the bounds around all items, and calls it. A grid needs them to find its visible tiles.
---@param callback? function
function MOAIScriptDeck:setTotalRectCallback(callback) end

---Boxes that replace the bounds of another deck's items, such as the solid shapes of flat isometric sprites.
---@class MOAIBoundsDeck: MOAIDeck
MOAIBoundsDeck = {}

---@return MOAIBoundsDeck
function MOAIBoundsDeck.new() end

---Removes all boxes, and makes this many unit cubes.
---@param count integer
function MOAIBoundsDeck:reserveBounds(count) end

---Sets a box.
---@param number integer
---@param xMin? number # 0 by default
---@param yMin? number # 0 by default
---@param zMin? number # 0 by default
---@param xMax? number # 0 by default
---@param yMax? number # 0 by default
---@param zMax? number # 0 by default
function MOAIBoundsDeck:setBounds(number, xMin, yMin, zMin, xMax, yMax, zMax) end

---Makes room for this many items, each with the box of its own number.
---@param count integer
function MOAIBoundsDeck:reserveIndices(count) end

---Gives an item one of the boxes.
---@param index integer
---@param number? integer # 1 by default
function MOAIBoundsDeck:setIndex(index, number) end

---Swaps one deck index for another. Attribute `n` is what index `n` becomes, so an animation can drive it.
---@class MOAIDeckRemapper: MOAINode
MOAIDeckRemapper = {}

---@return MOAIDeckRemapper
function MOAIDeckRemapper.new() end

---Makes room for the indices from 1 to `count`, each mapped to itself.
---@param count? integer
function MOAIDeckRemapper:reserve(count) end

---Maps an index to another, or with none to itself.
---@param index integer
---@param target? integer
function MOAIDeckRemapper:setRemap(index, target) end

---Sets the highest index that is not remapped.
---@param base? integer # 0 by default
function MOAIDeckRemapper:setBase(base) end

---Pixels in memory, counted from 0 at the upper left. A rectangle includes its minimum and not its maximum.
---@class MOAIImage: MOAILuaObject
---@field POW_TWO integer
---@field QUANTIZE integer
---@field TRUECOLOR integer
---@field PREMULTIPLY_ALPHA integer
---@field PIXEL_FMT_TRUECOLOR integer
---@field PIXEL_FMT_INDEX_4 integer
---@field PIXEL_FMT_INDEX_8 integer
---@field COLOR_FMT_A_8 integer
---@field COLOR_FMT_RGB_888 integer
---@field COLOR_FMT_RGB_565 integer
---@field COLOR_FMT_RGBA_5551 integer
---@field COLOR_FMT_RGBA_4444 integer
---@field COLOR_FMT_RGBA_8888 integer
---@field FILTER_LINEAR integer
---@field FILTER_NEAREST integer
MOAIImage = {}

---@return MOAIImage
function MOAIImage.new() end

---Makes the image blank, at a size.
---@param width integer
---@param height integer
---@param format? integer
function MOAIImage:init(width, height, format) end

---Loads a PNG, JPEG, WebP, GIF, BMP or TGA file, whatever its name says. If that fails, the image stays as it was.
---@param path string
---@param flags? integer # 0 by default
function MOAIImage:load(path, flags) end

---Loads the bytes of a picture's file, as `load` does. If that fails, the image stays as it was.
---@param buffer MOAIDataBuffer
---@param flags? integer # 0 by default
function MOAIImage:loadFromBuffer(buffer, flags) end

---Saves the image as a PNG file.
---@param path string
function MOAIImage:writePNG(path) end

---Moai 1.7's name for `writePNG`.
---@param path string
function MOAIImage:write(path) end

---Returns the size in pixels.
---@return integer width
---@return integer height
function MOAIImage:getSize() end

---Returns one of the `COLOR_FMT_` constants.
---@return integer format
function MOAIImage:getFormat() end

---Returns a pixel's channels, from 0 to 1. Outside the image they are all 0.
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function MOAIImage:getRGBA(x, y) end

---Sets a pixel's channels.
---@param x number
---@param y number
---@param r number
---@param g number
---@param b number
---@param a? number # 1 by default
function MOAIImage:setRGBA(x, y, r, g, b, a) end

---Returns a pixel as one number, with red in the lowest byte.
---@param x number
---@param y number
---@return integer color
function MOAIImage:getColor32(x, y) end

---Sets a pixel from one number, with red in the lowest byte.
---@param x number
---@param y number
---@param color integer
function MOAIImage:setColor32(x, y, color) end

---Sets all pixels of a rectangle.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param r? number # 0 by default
---@param g? number # 0 by default
---@param b? number # 0 by default
---@param a? number # 0 by default
function MOAIImage:fillRect(xMin, yMin, xMax, yMax, r, g, b, a) end

---Sets all pixels of a disc.
---@param x number
---@param y number
---@param radius integer
---@param r? number # 0 by default
---@param g? number # 0 by default
---@param b? number # 0 by default
---@param a? number # 0 by default
function MOAIImage:fillCircle(x, y, radius, r, g, b, a) end

---Repeats a rectangle's edge pixels just outside it, so that filtering does not mix in its neighbours.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIImage:bleedRect(xMin, yMin, xMax, yMax) end

---Turns each pixel into the grey of the same brightness.
function MOAIImage:convertToGrayScale() end

---Copies a block of another image's pixels, or of this one's, without scaling.
---@param source MOAIImage
---@param fromX number
---@param fromY number
---@param toX number
---@param toY number
---@param width integer
---@param height integer
function MOAIImage:copyBits(source, fromX, fromY, toX, toY, width, height) end

---Stretches a rectangle of an image over one from `to` to `toEnd`, mirrored if its corners are the other way round.
---@param source MOAIImage
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param toX number
---@param toY number
---@param toEndX? number
---@param toEndY? number
---@param filter? integer
function MOAIImage:copyRect(source, xMin, yMin, xMax, yMax, toX, toY, toEndX, toEndY, filter) end

---Returns whether another image has the same size, and differs by less than half a percent on average.
---@param other MOAIImage
---@return boolean alike
function MOAIImage:compare(other) end

---Returns a copy.
---@return MOAIImage image
function MOAIImage:copy() end

---Returns a copy with each pixel rounded to another format.
---@param format integer
---@return MOAIImage image
function MOAIImage:convertColors(format) end

---Returns a copy stretched to another size.
---@param width integer
---@param height integer
---@param filter? integer
---@return MOAIImage image
function MOAIImage:resize(width, height, filter) end

---Returns a cropped or padded copy, given a width and a height, or two corners that may lie outside the image.
---@param firstX number
---@param firstY number
---@param secondX? number
---@param secondY? number
---@return MOAIImage image
function MOAIImage:resizeCanvas(firstX, firstY, secondX, secondY) end

---Returns a copy with each side padded to a power of two.
---@return MOAIImage image
function MOAIImage:padToPow2() end

---A picture on the GPU.
---@class MOAITextureBase: MOAILuaObject
---@field GL_DEPTH_COMPONENT16 integer
---@field GL_STENCIL_INDEX8 integer
---@field GL_LINEAR integer
---@field GL_LINEAR_MIPMAP_LINEAR integer
---@field GL_LINEAR_MIPMAP_NEAREST integer
---@field GL_NEAREST integer
---@field GL_NEAREST_MIPMAP_LINEAR integer
---@field GL_NEAREST_MIPMAP_NEAREST integer
---@field GL_RGBA8 integer
---@field GL_RGB8 integer
---@field GL_RGBA4 integer
---@field GL_RGB5_A1 integer
---@field GL_R8 integer
---@field GL_RGBA16F integer
local MOAITextureBase = {}

---Returns the size in pixels, which is 0 by 0 until something is loaded.
---@return integer width
---@return integer height
function MOAITextureBase:getSize() end

---Sets the filters for shrinking and for enlarging. The defaults are `GL_LINEAR` and `GL_NEAREST`.
---@param shrink integer
---@param enlarge? integer # shrink by default
function MOAITextureBase:setFilter(shrink, enlarge) end

---Sets whether the picture repeats beyond its edges.
---@param repeats boolean
function MOAITextureBase:setWrap(repeats) end

---Frees the pixels, which leaves the texture empty.
function MOAITextureBase:release() end

---Frees the GPU's copy until it is next drawn, if the texture has not been drawn for `age` frames.
---@param age? number # 0 by default
---@return boolean released
function MOAITextureBase:softRelease(age) end

---Returns the number of frames since the texture was last drawn.
---@return number frames
function MOAITextureBase:getAge() end

---A texture that is loaded from a file or an image.
---@class MOAITexture: MOAITextureBase
MOAITexture = {}

---@return MOAITexture
function MOAITexture.new() end

---Takes an image as it is now, or a file, a buffer or a stream with `MOAIImage`'s flags: by default, `PREMULTIPLY_ALPHA`. A KTX2 or DDS file is taken as it is, whatever the flags.
---@param source MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string
---@param flags? integer
function MOAITexture:load(source, flags) end

---Something that can be cleared before it is drawn on.
---@class MOAIClearableView: MOAILuaObject
local MOAIClearableView = {}

---Sets the clear colour: `r, g, b [, a]` or a `MOAIColor`. With no arguments, nothing is cleared.
---@param ... any
function MOAIClearableView:setClearColor(...) end

---Sets whether the depth buffer is cleared.
---@param clears? boolean # false by default
function MOAIClearableView:setClearDepth(clears) end

---Draws a render table. `MOAIGfxDevice.getFrameBuffer` gives the window's.
---@class MOAIFrameBuffer: MOAIClearableView
MOAIFrameBuffer = {}

---@return MOAIFrameBuffer
function MOAIFrameBuffer.new() end

---Sets the table of layers to draw. It is read again in each frame, from index 1 to the first nil, including subtables.
---@param passes? table
function MOAIFrameBuffer:setRenderTable(passes) end

---Returns the render table.
---@return table? passes
function MOAIFrameBuffer:getRenderTable() end

---Copies the next frame into an image, with a pixel for each window unit, and then calls a function.
---@param image MOAIImage
---@param done? function
function MOAIFrameBuffer:grabNextFrame(image, done) end

---Smooths the edges of shapes, meshes and rotated sprites with this many samples for each pixel, or as many as the GPU allows. 4 is usual, and 1 turns it off.
---@param samples? integer # 1 by default
function MOAIFrameBuffer:setSamples(samples) end

---Returns the number of draw calls in the last frame.
---@return integer count
function MOAIFrameBuffer:getPerformanceDrawCount() end

---What is drawn in each frame.
---@class MOAIRenderMgr
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIRenderMgr = {}

---Sets the window's table of layers. It is read again in each frame, from index 1 to the first nil, including subtables.
---@param passes? table
function MOAIRenderMgr.setRenderTable(passes) end

---Returns the window's render table.
---@return table? passes
function MOAIRenderMgr.getRenderTable() end

---Returns the window's render table, after making one if there is none.
---@return table passes
function MOAIRenderMgr.affirmRenderTable() end

---Adds a layer to the end of the render table, which is the front.
---@param pass any
function MOAIRenderMgr.pushRenderPass(pass) end

---Removes the render table's last entry.
function MOAIRenderMgr.popRenderPass() end

---Removes a layer from the render table.
---@param pass any
function MOAIRenderMgr.removeRenderPass(pass) end

---Removes the render table.
function MOAIRenderMgr.clearRenderStack() end

---Sets a table of frame buffers that are drawn before the window's.
---@param buffers? table
function MOAIRenderMgr.setBufferTable(buffers) end

---Returns the table of frame buffers.
---@return table? buffers
function MOAIRenderMgr.getBufferTable() end

---Copies the window's next frame into an image, and then calls a function.
---@param image MOAIImage
---@param done? function
function MOAIRenderMgr.grabNextFrame(image, done) end

---Returns the number of draw calls in the last frame.
---@return integer count
function MOAIRenderMgr.getPerformanceDrawCount() end

---The window's frame buffer, and the pen that script decks draw with.
---@class MOAIGfxDevice
---@field EVENT_RESIZE integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIGfxDevice = {}

---Returns the window's frame buffer.
---@return MOAIFrameBuffer? buffer
function MOAIGfxDevice.getFrameBuffer() end

---Returns the size of the area that the game draws on, in window units.
---@return integer width
---@return integer height
function MOAIGfxDevice.getViewSize() end

---The same as `setClearColor` on the window's frame buffer.
---@param ... any
function MOAIGfxDevice.setClearColor(...) end

---Sets what is shown in place of a texture that has not been loaded, and returns it.
---@param source? MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string
---@param flags? integer
---@return MOAITextureBase? texture
function MOAIGfxDevice.setDefaultTexture(source, flags) end

---Sets the colour of what a script deck draws next. Each callback begins with its prop's colour.
---@param r? number # 1 by default
---@param g? number # 1 by default
---@param b? number # 1 by default
---@param a? number # 1 by default
function MOAIGfxDevice.setPenColor(r, g, b, a) end

---Sets the width of lines, in window units.
---@param width? number # 1 by default
function MOAIGfxDevice.setPenWidth(width) end

---Sets the size of points, in window units.
---@param size? number # 1 by default
function MOAIGfxDevice.setPointSize(size) end

---Returns how many textures a shader can use at once on every supported GPU.
---@return integer count
function MOAIGfxDevice.getMaxTextureUnits() end

---Returns true: the renderer always uses shaders.
---@return boolean programmable
function MOAIGfxDevice.isProgrammable() end

---Sets or clears the function for `EVENT_RESIZE`.
---@param event integer
---@param listener? function
function MOAIGfxDevice.setListener(event, listener) end

---Returns the function for an event.
---@param event integer
---@return function? listener
function MOAIGfxDevice.getListener(event) end

---A prop that shows UTF-8 text within a rectangle, and an action that reveals the text glyph by glyph. In the text, `<name>` starts a named style, `<c:rgb>` a colour of one to eight hexadecimal digits, `</>` ends either, and `<<` is a `<`.
---@class MOAITextBox: MOAIAction, MOAIProp
---@field TOP_JUSTIFY integer
---@field BOTTOM_JUSTIFY integer
---@field LEFT_JUSTIFY integer
---@field CENTER_JUSTIFY integer
---@field RIGHT_JUSTIFY integer
---@field WORD_BREAK_NONE integer
---@field WORD_BREAK_CHAR integer
MOAITextBox = {}

---@return MOAITextBox
function MOAITextBox.new() end

---Sets the text, shows all of its first page, and clears the highlights.
---@param text string
function MOAITextBox:setString(text) end

---Returns a string that a text box shows as one line of plain text, for what a player has typed. Each `<` is doubled, and control characters become spaces.
---@param text string
---@return string text
function MOAITextBox.escape(text) end

---Returns the text, with its escapes.
---@return string text
function MOAITextBox:getString() end

---Sets the rectangle that the text fills. Lines run from `yMin` towards `yMax`; what does not fit is a further page.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAITextBox:setRect(xMin, yMin, xMax, yMax) end

---Sets whether the rectangle limits the text's width, and its height. Text is aligned to the rectangle either way.
---@param width? boolean # false by default
---@param height? boolean # false by default
function MOAITextBox:setRectLimits(width, height) end

---Returns the rectangle.
---@return number xMin
---@return number yMin
---@return number xMax
---@return number yMax
function MOAITextBox:getRect() end

---Mirrors the box within its rectangle, which makes it upright in a viewport whose y points up.
---@param flips boolean
function MOAITextBox:setYFlip(flips) end

---Sets the default style, or with a name first, the style for that escape. With no style, it is removed.
---@param ... any
function MOAITextBox:setStyle(...) end

---Returns the style of this name, or else the default one.
---@param name? string
---@return MOAITextStyle? style
function MOAITextBox:getStyle(name) end

---Returns the default style, which is made if there is none.
---@return MOAITextStyle? style
function MOAITextBox:affirmStyle() end

---Sets the default style's font. With none, the built-in one is used, at 16 pixels unless a size is set.
---@param font? MOAIFont
function MOAITextBox:setFont(font) end

---Sets the default style's size.
---@param points number
---@param dpi? number # 72 by default
function MOAITextBox:setTextSize(points, dpi) end

---Sets where the lines lie in the rectangle. Vertically, `LEFT_JUSTIFY` is the top and `RIGHT_JUSTIFY` the bottom. Until it is called, a right-to-left paragraph lies on the right, and any other on the left.
---@param horizontal integer
---@param vertical? integer
function MOAITextBox:setAlignment(horizontal, vertical) end

---Returns the alignment.
---@return integer horizontal
---@return integer vertical
function MOAITextBox:getAlignment() end

---Sets whether lines break anywhere, or only between words. A word that is wider than the box is broken either way.
---@param rule? integer
function MOAITextBox:setWordBreak(rule) end

---Sets the gap between lines, which is at least 0.
---@param gap? number # 0 by default
function MOAITextBox:setLineSpacing(gap) end

---Returns the gap between lines.
---@return number gap
function MOAITextBox:getLineSpacing() end

---Stretches the glyphs of every style.
---@param scale? number # 1 by default
function MOAITextBox:setGlyphScale(scale) end

---Returns the glyph scale.
---@return number scale
function MOAITextBox:getGlyphScale() end

---Sets whether lines begin at whole units, as they do by default. That keeps text sharp where a unit is a pixel.
---@param snaps boolean
function MOAITextBox:setSnapToViewportScale(snaps) end

---Returns the rectangle around `count` bytes of the text from `index` on, if any are on the page. Each character counts from its baseline to a line's height below, before any flip.
---@param index number
---@param count number
---@return number? xMin
---@return number? yMin
---@return number? xMax
---@return number? yMax
function MOAITextBox:getStringBounds(index, count) end

---Returns the size that all of the text needs, and its number of lines. Lines break at `width`, which by default is that of the rectangle if it has one. Pass `math.huge` to break them only at line feeds.
---@param width? number
---@return number? width
---@return number? height
---@return integer? lines
function MOAITextBox:measure(width) end

---Returns the rectangle around the page's lines, before any flip.
---@return number? xMin
---@return number? yMin
---@return number? xMax
---@return number? yMax
function MOAITextBox:getTextBounds() end

---Takes a point as `worldToModel` gives it. Returns the index of the byte before which a caret there would stand, and that of the character which the point is on, if any.
---@param x number
---@param y number
---@return integer? caret
---@return integer? character
function MOAITextBox:getIndexAt(x, y) end

---Returns the caret before the byte at `index`, if that is on the page. `modelToWorld` converts its ends.
---@param index number
---@return number? x
---@return number? top
---@return number? bottom
function MOAITextBox:getCaret(index) end

---Colours `count` bytes of the text from `index` on. With no colour, the colours of their styles are used again.
---@param index number
---@param count number
---@param r? number
---@param g? number # 1 by default
---@param b? number # 1 by default
---@param a? number # 1 by default
function MOAITextBox:setHighlight(index, count, r, g, b, a) end

---Removes all highlights.
function MOAITextBox:clearHighlights() end

---Makes room for curves, in place of any before. The lines take them in turn.
---@param count integer
function MOAITextBox:reserveCurves(count) end

---Sets a curve that shifts a line's glyphs in y; its time runs from 0 to 1 across the box. With no arguments, all curves are removed.
---@param index? integer
---@param curve? MOAIAnimCurveBase
function MOAITextBox:setCurve(index, curve) end

---Returns whether there is a further page, as of the last update. New text counts as one until then.
---@return boolean more
function MOAITextBox:more() end

---Turns to the next page, or from the last to the first, and shows all of it or none.
---@param reveal? boolean # true by default
function MOAITextBox:nextPage(reveal) end

---Shows only the page's first glyphs. Spaces do not count.
---@param count integer
function MOAITextBox:setReveal(count) end

---Shows the whole page, which ends any spooling.
function MOAITextBox:revealAll() end

---Sets how many glyphs a second `spool` reveals. The default is 24.
---@param speed number
function MOAITextBox:setSpeed(speed) end

---Starts the box as an action that reveals the page glyph by glyph, with `shown` of them there at once.
---@param shown? integer # 0 by default
---@return self
function MOAITextBox:spool(shown) end

---Moai 1.6's name for `setString`.
---@param text string
function MOAITextBox:setText(text) end

---Moai 1.6's name for `getString`.
---@return string text
function MOAITextBox:getText() end

---Like `more`, but lays the text out first.
---@return boolean more
function MOAITextBox:hasOverrun() end

---A text box that needs no rectangle. Until it is given one, its text is aligned to its origin, and its lines break only at line feeds.
---@class MOAITextLabel: MOAITextBox
MOAITextLabel = {}

---@return MOAITextLabel
function MOAITextLabel.new() end

---A font, a size, a colour, an outline and a shadow for text. Text boxes follow any change to their styles.
---@class MOAITextStyle: MOAINode
MOAITextStyle = {}

---@return MOAITextStyle
function MOAITextStyle.new() end

---Sets the font. With none, the built-in one is used.
---@param font? MOAIFont
function MOAITextStyle:setFont(font) end

---Returns the font.
---@return MOAIFont? font
function MOAITextStyle:getFont() end

---Sets the size, which is `points * dpi / 72` pixels. 0 stands for the font's default.
---@param points number
---@param dpi? number # 72 by default
function MOAITextStyle:setSize(points, dpi) end

---Returns the size in pixels.
---@return number pixels
function MOAITextStyle:getSize() end

---Stretches the glyphs, without drawing them again at another size.
---@param scale? number # 1 by default
function MOAITextStyle:setScale(scale) end

---Returns the scale.
---@return number scale
function MOAITextStyle:getScale() end

---Sets the colour, which the text box's own multiplies.
---@param r number
---@param g number
---@param b number
---@param a? number # 1 by default
function MOAITextStyle:setColor(r, g, b, a) end

---Returns the colour.
---@return number r
---@return number g
---@return number b
---@return number a
function MOAITextStyle:getColor() end

---Sets the weight of a variable font, from 1 to 1,000: 400 is regular and 700 bold. With none, or in any other font, the font's own weight is used.
---@param weight? number # 0 by default
function MOAITextStyle:setWeight(weight) end

---Returns the weight, or 0 for the font's own.
---@return integer weight
function MOAITextStyle:getWeight() end

---Draws a line of up to 32 pixels around each glyph, which is black unless a colour is given. A width of 0 removes it.
---@param width? number # 0 by default
---@param r? number
---@param g? number
---@param b? number
---@param a? number
function MOAITextStyle:setOutline(width, r, g, b, a) end

---Returns the outline's width and colour.
---@return number width
---@return number r
---@return number g
---@return number b
---@return number a
function MOAITextStyle:getOutline() end

---Draws a copy behind the text, `x` pixels to its right and `y` below it, which is black unless a colour is given. With no offset it is removed.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param r? number
---@param g? number
---@param b? number
---@param a? number
function MOAITextStyle:setShadow(x, y, r, g, b, a) end

---Returns the shadow's offset and colour.
---@return number x
---@return number y
---@return number r
---@return number g
---@return number b
---@return number a
function MOAITextStyle:getShadow() end

---A typeface, from a TrueType, OpenType or BMFont file or from images. A size is `points * dpi / 72` pixels.
---@class MOAIFont: MOAILuaObject
---@field FONT_AUTOLOAD_KERNING integer
---@field DEFAULT_FLAGS integer
MOAIFont = {}

---@return MOAIFont
function MOAIFont.new() end

---Loads a TrueType or OpenType file, or the first font of a collection. Glyphs are drawn as text needs them.
---@param path string
function MOAIFont:load(path) end

---Does `load`, and then `preloadGlyphs` if it is given a size.
---@param path string
---@param characters? string
---@param points? number
---@param dpi? number # 72 by default
function MOAIFont:loadFromTTF(path, characters, points, dpi) end

---Loads a BMFont file in the text, XML or binary form, with its pages' images or else with the textures listed.
---@param path string
---@param textures? table
function MOAIFont:loadFromBMFont(path, textures) end

---Sets a list of fonts that are tried in turn for a character that this one lacks. Their own fallbacks are not.
---@param fonts? table
function MOAIFont:setFallbacks(fonts) end

---Returns a new list of the fallbacks.
---@return table fonts
function MOAIFont:getFallbacks() end

---Uses the built-in DejaVu Sans, so that a game can give it fallbacks or make it one.
function MOAIFont:loadBuiltIn() end

---Returns the full path of the file that `load` has read, or an empty string.
---@return string path
function MOAIFont:getFilename() end

---Draws glyphs of one size now, before any text needs them.
---@param characters string
---@param points number
---@param dpi? number # 72 by default
function MOAIFont:preloadGlyphs(characters, points, dpi) end

---Sets the size for styles that have none. Until then it is the first size used.
---@param points? number # 0 by default
---@param dpi? number # 72 by default
function MOAIFont:setDefaultSize(points, dpi) end

---Returns the default size in pixels.
---@return number pixels
function MOAIFont:getDefaultSize() end

---Sets the flags. With 0, new glyphs are not kerned until `rebuildKerningTables`.
---@param flags? integer # 1 by default
function MOAIFont:setFlags(flags) end

---Returns the flags.
---@return integer flags
function MOAIFont:getFlags() end

---Kerns the glyphs loaded so far, of one size or of all.
---@param points? number
---@param dpi? number # 72 by default
function MOAIFont:rebuildKerningTables(points, dpi) end

---Sets where new glyphs come from. With none, the font keeps to those that it has, and scales the nearest size.
---@param reader? MOAIFontReader
function MOAIFont:setReader(reader) end

---Sets where the glyphs are kept. Several fonts may share a `MOAIGlyphCache`.
---@param cache? MOAIGlyphCacheBase
function MOAIFont:setCache(cache) end

---Returns the pages of a `MOAIGlyphCache`, one below the other, if it has any.
---@return MOAIImage? image
function MOAIFont:getImage() end

---Draws the font's glyphs from an image like that of `getImage`. The cache becomes a static one if it is not.
---@param image MOAIImage
function MOAIFont:setImage(image) end

---Where a font gets its glyphs from.
---@class MOAIFontReader: MOAILuaObject
local MOAIFontReader = {}

---Draws glyphs from the font's TrueType or OpenType file. Every new font has one.
---@class MOAIFreeTypeFontReader: MOAIFontReader
MOAIFreeTypeFontReader = {}

---@return MOAIFreeTypeFontReader
function MOAIFreeTypeFontReader.new() end

---Cuts glyphs out of images in which guide lines box them in.
---@class MOAIBitmapFontReader: MOAIFontReader
MOAIBitmapFontReader = {}

---@return MOAIBitmapFontReader
function MOAIBitmapFontReader.new() end

---Loads the image for one size. `characters` names its boxes in reading order. A dot in the image's first column marks the baseline of a row, and gives the colour of that row's guide lines.
---@param path string
---@param characters string
---@param points number
---@param dpi? number # 72 by default
function MOAIBitmapFontReader:loadPage(path, characters, points, dpi) end

---The textures that a font's glyphs are kept on.
---@class MOAIGlyphCacheBase: MOAILuaObject
local MOAIGlyphCacheBase = {}

---Sets one of `MOAIImage`'s formats for the pages still to be made. The first, `COLOR_FMT_A_8`, keeps no colours.
---@param format integer
function MOAIGlyphCacheBase:setColorFormat(format) end

---A cache that takes glyphs as text needs them, on pages of 1,024 pixels square. Every new font has one.
---@class MOAIGlyphCache: MOAIGlyphCacheBase
MOAIGlyphCache = {}

---@return MOAIGlyphCache
function MOAIGlyphCache.new() end

---A cache whose pages come ready made, from `MOAIFont:setImage` or a BMFont file.
---@class MOAIStaticGlyphCache: MOAIGlyphCacheBase
MOAIStaticGlyphCache = {}

---@return MOAIStaticGlyphCache
function MOAIStaticGlyphCache.new() end

---Translations from a gettext `.mo` file.
---@class MOAITextBundle: MOAILuaObject
MOAITextBundle = {}

---@return MOAITextBundle
function MOAITextBundle.new() end

---Takes the translations of a file, or of a buffer, in place of any before. If that fails, the bundle is left empty.
---@param source MOAIDataBuffer|string
---@return boolean loaded
function MOAITextBundle:load(source) end

---Returns the translation, or the key itself if there is none.
---@param key string
---@return string text
---@return boolean found
function MOAITextBundle:lookup(key) end

---The layout of a grid: cells in columns and rows, both from 1, and a tile within each cell. An address counts the cells row by row, from 1. A gutter is the gap between two tiles.
---@class MOAIGridSpace: MOAILuaObject
---@field TILE_X_FLIP integer
---@field TILE_Y_FLIP integer
---@field TILE_XY_FLIP integer
---@field TILE_HIDE integer
---@field RECT_SHAPE integer
---@field DIAMOND_SHAPE integer
---@field OBLIQUE_SHAPE integer
---@field HEX_SHAPE integer
---@field AXIAL_HEX_SHAPE integer
---@field TILE_LEFT_TOP integer
---@field TILE_RIGHT_TOP integer
---@field TILE_LEFT_BOTTOM integer
---@field TILE_RIGHT_BOTTOM integer
---@field TILE_LEFT_CENTER integer
---@field TILE_RIGHT_CENTER integer
---@field TILE_TOP_CENTER integer
---@field TILE_BOTTOM_CENTER integer
---@field TILE_CENTER integer
MOAIGridSpace = {}

---@return MOAIGridSpace
function MOAIGridSpace.new() end

---Sets the columns and rows, the size of a cell, and the place and size of the tile within it. It empties a grid.
---@param columns integer
---@param rows integer
---@param cellX? number # 1 by default
---@param cellY? number # 1 by default
---@param offsetX? number # 0 by default
---@param offsetY? number # 0 by default
---@param tileX? number
---@param tileY? number
function MOAIGridSpace:setSize(columns, rows, cellX, cellY, offsetX, offsetY, tileX, tileY) end

---Resets the grid to rectangles.
---@param columns integer
---@param rows integer
---@param tileX? number # 1 by default
---@param tileY? number # 1 by default
---@param gutterX? number # 0 by default
---@param gutterY? number # 0 by default
function MOAIGridSpace:initRectGrid(columns, rows, tileX, tileY, gutterX, gutterY) end

---Resets the grid to diamonds, in interlocking rows of which every second is half a tile to the right.
---@param columns integer
---@param rows integer
---@param tileX? number # 1 by default
---@param tileY? number # 1 by default
---@param gutterX? number # 0 by default
---@param gutterY? number # 0 by default
function MOAIGridSpace:initDiamondGrid(columns, rows, tileX, tileY, gutterX, gutterY) end

---Resets the grid to parallelograms that lean one cell to the right, so that a tile is two cells wide.
---@param columns integer
---@param rows integer
---@param cellX? number # 1 by default
---@param cellY? number # 1 by default
---@param gutterX? number # 0 by default
---@param gutterY? number # 0 by default
function MOAIGridSpace:initObliqueGrid(columns, rows, cellX, cellY, gutterX, gutterY) end

---Resets the grid to regular, flat-topped hexagons, staggered like diamonds.
---@param columns integer
---@param rows integer
---@param radius? number # 1 by default
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAIGridSpace:initHexGrid(columns, rows, radius, x, y) end

---Resets the grid to pointed hexagons, each row half a tile to the left of the one before.
---@param columns integer
---@param rows integer
---@param tileX? number # 1 by default
---@param tileY? number # 1 by default
---@param gutterX? number # 0 by default
---@param gutterY? number # 0 by default
function MOAIGridSpace:initAxialHexGrid(columns, rows, tileX, tileY, gutterX, gutterY) end

---Sets the shape of the cells, and leaves their sizes and tiles alone.
---@param shape? integer
function MOAIGridSpace:setShape(shape) end

---Sets whether a prop shows the grid over and over along each axis.
---@param x? boolean # true by default
---@param y? boolean # x by default
function MOAIGridSpace:setRepeat(x, y) end

---Returns the number of columns and rows.
---@return number columns
---@return number rows
function MOAIGridSpace:getSize() end

---Returns the size of a cell.
---@return number width
---@return number height
function MOAIGridSpace:getCellSize() end

---Returns the size of a tile.
---@return number width
---@return number height
function MOAIGridSpace:getTileSize() end

---Returns where a tile begins within its cell.
---@return number x
---@return number y
function MOAIGridSpace:getOffset() end

---Returns a point of a cell's tile. The top is the side with the lowest y.
---@param x number
---@param y number
---@param point? integer
---@return number x
---@return number y
function MOAIGridSpace:getTileLoc(x, y, point) end

---Returns the cell at a point, which may be outside the grid.
---@param x number
---@param y number
---@return number column
---@return number row
function MOAIGridSpace:locToCoord(x, y) end

---Returns the address of the cell at a point, wrapped into the grid.
---@param x number
---@param y number
---@return integer address
function MOAIGridSpace:locToCellAddr(x, y) end

---Returns the address of a cell, wrapped into the grid.
---@param x number
---@param y number
---@return integer address
function MOAIGridSpace:getCellAddr(x, y) end

---Returns the cell with an address.
---@param address integer
---@return number column
---@return number row
function MOAIGridSpace:cellAddrToCoord(address) end

---Wraps a cell's coordinates into the grid.
---@param x number
---@param y number
---@return number column
---@return number row
function MOAIGridSpace:wrapCoord(x, y) end

---A deck index for each cell, for a prop to show as a tile map. An index of 0 shows nothing, and the `TILE_` flags may be added to one. Outside the grid, tiles read as 0 and changes are ignored.
---@class MOAIGrid: MOAIGridSpace
MOAIGrid = {}

---@return MOAIGrid
function MOAIGrid.new() end

---Sets a tile, with its flags.
---@param x number
---@param y number
---@param tile integer
function MOAIGrid:setTile(x, y, tile) end

---Returns a tile, with its flags.
---@param x number
---@param y number
---@return integer tile
function MOAIGrid:getTile(x, y) end

---Sets the tiles of a row, from its first column on.
---@param row integer
---@param ... integer
function MOAIGrid:setRow(row, ...) end

---Sets every tile.
---@param tile integer
function MOAIGrid:fill(tile) end

---Reads the tiles, row by row, as unsigned 32-bit integers. Returns the number of bytes read.
---@param stream MOAIStream
---@return integer size
function MOAIGrid:streamTilesIn(stream) end

---Writes the tiles as `streamTilesIn` reads them. Returns the number of bytes written.
---@param stream MOAIStream
---@return integer size
function MOAIGrid:streamTilesOut(stream) end

---Returns those bits of a tile that are in the mask.
---@param x number
---@param y number
---@param mask integer
---@return integer flags
function MOAIGrid:getTileFlags(x, y, mask) end

---Turns bits of a tile on.
---@param x number
---@param y number
---@param mask integer
function MOAIGrid:setTileFlags(x, y, mask) end

---Turns bits of a tile off.
---@param x number
---@param y number
---@param mask integer
function MOAIGrid:clearTileFlags(x, y, mask) end

---Inverts bits of a tile.
---@param x number
---@param y number
---@param mask integer
function MOAIGrid:toggleTileFlags(x, y, mask) end

---A grid whose tiles each have a colour from a palette, an alpha and a scale. Colour 0 leaves a tile as it is.
---@class MOAIGridFancy: MOAIGrid
MOAIGridFancy = {}

---@return MOAIGridFancy
function MOAIGridFancy.new() end

---Sets a colour of the palette, which is reset whenever the grid is.
---@param entry integer
---@param r number
---@param g number
---@param b number
---@param a? number # 1 by default
function MOAIGridFancy:setPalette(entry, r, g, b, a) end

---Returns a colour of the palette. One that has not been set is white.
---@param entry integer
---@return number r
---@return number g
---@return number b
---@return number a
function MOAIGridFancy:getPalette(entry) end

---Gives a tile a colour of the palette.
---@param x number
---@param y number
---@param entry integer
function MOAIGridFancy:setColor(x, y, entry) end

---Sets what the alpha of a tile's colour is multiplied by.
---@param x number
---@param y number
---@param alpha number
function MOAIGridFancy:setAlpha(x, y, alpha) end

---Scales a tile about its centre.
---@param x number
---@param y number
---@param scale number
function MOAIGridFancy:setScale(x, y, scale) end

---Returns a tile's place in the palette.
---@param x number
---@param y number
---@return integer entry
function MOAIGridFancy:getColor(x, y) end

---Returns a tile's alpha.
---@param x number
---@param y number
---@return number alpha
function MOAIGridFancy:getAlpha(x, y) end

---Returns a tile's scale.
---@param x number
---@param y number
---@return number scale
function MOAIGridFancy:getScale(x, y) end

---Sets the colours of a row, from its first column on.
---@param row integer
---@param ... integer
function MOAIGridFancy:setRowColor(row, ...) end

---Sets the alphas of a row, from its first column on.
---@param row integer
---@param ... number
function MOAIGridFancy:setRowAlpha(row, ...) end

---Sets the scales of a row, from its first column on.
---@param row integer
---@param ... number
function MOAIGridFancy:setRowScale(row, ...) end

---Sets the colour of every tile.
---@param entry integer
function MOAIGridFancy:fillColor(entry) end

---Sets the alpha of every tile.
---@param alpha number
function MOAIGridFancy:fillAlpha(alpha) end

---Sets the scale of every tile.
---@param scale number
function MOAIGridFancy:fillScale(scale) end

---A deck whose items, called brushes, are blocks of a grid's tiles.
---@class MOAIGridDeck2D: MOAIDeck
MOAIGridDeck2D = {}

---@return MOAIGridDeck2D
function MOAIGridDeck2D.new() end

---Removes all brushes, and makes this many that show the grid's first cell.
---@param count integer
function MOAIGridDeck2D:reserveBrushes(count) end

---Sets a brush's first cell, its columns and rows, and where it begins in model space.
---@param index integer
---@param cellX number
---@param cellY number
---@param columns integer
---@param rows integer
---@param offsetX? number # 0 by default
---@param offsetY? number # 0 by default
function MOAIGridDeck2D:setBrush(index, cellX, cellY, columns, rows, offsetX, offsetY) end

---Sets the grid that the brushes are cut from.
---@param grid? MOAIGrid
function MOAIGridDeck2D:setGrid(grid) end

---Sets the deck that the tiles come from. Its texture and shader are used unless this deck has its own.
---@param deck? MOAIDeck
function MOAIGridDeck2D:setDeck(deck) end

---Sends the tiles through a remapper.
---@param remapper? MOAIDeckRemapper
function MOAIGridDeck2D:setRemapper(remapper) end

---A prop that shows sprites from its deck, and an action that makes them again from its particles in each step. A sprite's index is added to the prop's, which begins as 0.
---@class MOAIParticleSystem: MOAIAction, MOAIProp
MOAIParticleSystem = {}

---@return MOAIParticleSystem
function MOAIParticleSystem.new() end

---Ends all particles, and makes room for `count`, each with up to 252 registers of its own.
---@param count integer
---@param registers? integer
function MOAIParticleSystem:reserveParticles(count, registers) end

---Removes all sprites, and makes room for `count`.
---@param count integer
function MOAIParticleSystem:reserveSprites(count) end

---Empties the list of states, and makes room for `count`.
---@param count integer
function MOAIParticleSystem:reserveStates(count) end

---Puts a state in the list. New particles begin in the first.
---@param index integer
---@param state MOAIParticleState
function MOAIParticleSystem:setState(index, state) end

---Returns a state from the list, if there is one at that index.
---@param index integer
---@return MOAIParticleState? state
function MOAIParticleSystem:getState(index) end

---Sets whether a full system refuses new particles. By default they replace the oldest.
---@param capped? boolean # true by default
function MOAIParticleSystem:capParticles(capped) end

---Sets whether a full system refuses new sprites. By default they replace the oldest.
---@param capped? boolean # true by default
function MOAIParticleSystem:capSprites(capped) end

---Adds a particle with a location and a velocity, and returns whether there was room and a first state.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param dx? number # 0 by default
---@param dy? number # 0 by default
---@return boolean added
function MOAIParticleSystem:pushParticle(x, y, dx, dy) end

---Adds many particles with the same location and velocity.
---@param count? number # 1 by default
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param dx? number # 0 by default
---@param dy? number # 0 by default
function MOAIParticleSystem:surge(count, x, y, dx, dy) end

---Returns whether there are no particles.
---@return boolean idle
function MOAIParticleSystem:isIdle() end

---Adds a white sprite of index 1, which lasts until the system next runs. Returns whether there was room and a deck.
---@param x number
---@param y number
---@param degrees? number # 0 by default
---@param xScale? number # 1 by default
---@param yScale? number # 1 by default
---@return boolean added
function MOAIParticleSystem:pushSprite(x, y, degrees, xScale, yScale) end

---Sets the colour of the newest sprite.
---@param r? number # 1 by default
---@param g? number # 1 by default
---@param b? number # 1 by default
---@param a? number # 1 by default
function MOAIParticleSystem:setSpriteColor(r, g, b, a) end

---Sets the index of the newest sprite.
---@param index integer
function MOAIParticleSystem:setSpriteDeckIdx(index) end

---Removes all sprites.
function MOAIParticleSystem:clearSprites() end

---Sets whether the system has bounds around its sprites. By default it has none, and is never culled.
---@param computes? boolean # false by default
function MOAIParticleSystem:setComputeBounds(computes) end

---A stage in the life of a particle: how long it lasts, what pushes the particle, and how the particle looks.
---@class MOAIParticleState: MOAILuaObject
MOAIParticleState = {}

---@return MOAIParticleState
function MOAIParticleState.new() end

---Sets the range of seconds that a particle stays for. The default is 1.
---@param min number
---@param max? number # min by default
function MOAIParticleState:setTerm(min, max) end

---Sets the range of masses that particles get on entering. The default is 1.
---@param min number
---@param max? number # min by default
function MOAIParticleState:setMass(min, max) end

---Sets the rate, per second, at which particles lose their velocity.
---@param damping number
function MOAIParticleState:setDamping(damping) end

---Sets the state that particles go on to. With none, they end.
---@param next? MOAIParticleState
function MOAIParticleState:setNext(next) end

---Sets the script that runs once for each particle that enters.
---@param script? MOAIParticleScript
function MOAIParticleState:setInitScript(script) end

---Sets the script that runs for each particle in each step, and makes its sprites.
---@param script? MOAIParticleScript
function MOAIParticleState:setRenderScript(script) end

---Sets an effect that moves and shows the particles, after any scripts have run.
---@param plugin? MOAIParticlePexPlugin
function MOAIParticleState:setPlugin(plugin) end

---Adds a force.
---@param force MOAIParticleForce
function MOAIParticleState:pushForce(force) end

---Removes all forces.
function MOAIParticleState:clearForces() end

---A list of instructions that runs for each particle. An instruction writes to registers, and reads registers or packed constants.
---@class MOAIParticleScript: MOAILuaObject
---@field PARTICLE_X integer
---@field PARTICLE_Y integer
---@field PARTICLE_DX integer
---@field PARTICLE_DY integer
---@field SPRITE_X_LOC integer
---@field SPRITE_Y_LOC integer
---@field SPRITE_ROT integer
---@field SPRITE_X_SCL integer
---@field SPRITE_Y_SCL integer
---@field SPRITE_RED integer
---@field SPRITE_GREEN integer
---@field SPRITE_BLUE integer
---@field SPRITE_OPACITY integer
---@field SPRITE_GLOW integer
---@field SPRITE_IDX integer
MOAIParticleScript = {}

---@return MOAIParticleScript
function MOAIParticleScript.new() end

---Returns the operand for a number.
---@param value? number # 0 by default
---@return number operand
function MOAIParticleScript.packConst(value) end

---Returns one of a particle's own registers, from 1 to 252. One that is not reserved lasts for one run of a script.
---@param index integer
---@return number register
function MOAIParticleScript.packReg(index) end

---Returns one of a script's 16 live registers, which all particles share.
---@param index integer
---@return number register
function MOAIParticleScript.packLiveReg(index) end

---Sets a live register now.
---@param register number
---@param value number
function MOAIParticleScript:setReg(register, value) end

---Begins a sprite at the particle's location, in the system's colour. The `SPRITE_` registers then change it.
function MOAIParticleScript:sprite() end

---Copies a value.
---@param out integer
---@param value integer
function MOAIParticleScript:set(out, value) end

---Gives `a + b`.
---@param out integer
---@param a integer
---@param b integer
function MOAIParticleScript:add(out, a, b) end

---Gives `a - b`.
---@param out integer
---@param a integer
---@param b integer
function MOAIParticleScript:sub(out, a, b) end

---Gives `a * b`.
---@param out integer
---@param a integer
---@param b integer
function MOAIParticleScript:mul(out, a, b) end

---Gives `a / b`.
---@param out integer
---@param a integer
---@param b integer
function MOAIParticleScript:div(out, a, b) end

---Gives the sine.
---@param out integer
---@param radians integer
function MOAIParticleScript:sin(out, radians) end

---Gives the cosine.
---@param out integer
---@param radians integer
function MOAIParticleScript:cos(out, radians) end

---Gives the tangent.
---@param out integer
---@param radians integer
function MOAIParticleScript:tan(out, radians) end

---Gives the vector of length 1 at an angle.
---@param outX integer
---@param outY integer
---@param degrees integer
function MOAIParticleScript:angleVec(outX, outY, degrees) end

---Gives the angle of a vector, in degrees.
---@param out integer
---@param y integer
---@param x integer
function MOAIParticleScript:vecAngle(out, y, x) end

---Scales a vector to length 1, unless it has no length.
---@param outX integer
---@param outY integer
---@param x integer
---@param y integer
function MOAIParticleScript:norm(outX, outY, x, y) end

---Brings a value into a range, by starting again at `min` each time that it reaches `max`.
---@param out integer
---@param value integer
---@param min integer
---@param max integer
function MOAIParticleScript:wrap(out, value, min, max) end

---Brings a value into a range, by turning back at each end.
---@param out integer
---@param value integer
---@param min integer
---@param max integer
function MOAIParticleScript:cycle(out, value, min, max) end

---Gives a random number.
---@param out integer
---@param min integer
---@param max integer
function MOAIParticleScript:rand(out, min, max) end

---Gives a vector that points in a random direction.
---@param outX integer
---@param outY integer
---@param minLength integer
---@param maxLength integer
function MOAIParticleScript:randVec(outX, outY, minLength, maxLength) end

---Gives the fraction of its term that the particle has lived, from 0 to 1.
---@param out integer
function MOAIParticleScript:time(out) end

---Gives a value that eases from one number to another over the particle's term.
---@param out integer
---@param from integer
---@param to integer
---@param ease? integer
function MOAIParticleScript:ease(out, from, to, ease) end

---Adds to a register the change that such an ease makes in this step.
---@param out integer
---@param from integer
---@param to integer
---@param ease? integer
function MOAIParticleScript:easeDelta(out, from, to, ease) end

---Gives the system's own colour.
---@param outR integer
---@param outG integer
---@param outB integer
---@param outA? integer
function MOAIParticleScript:color(outR, outG, outB, outA) end

---Pushes the particles of the states that have it. Its world position is used as a position in their system's space.
---@class MOAIParticleForce: MOAITransform
---@field FORCE integer
---@field GRAVITY integer
---@field OFFSET integer
MOAIParticleForce = {}

---@return MOAIParticleForce
function MOAIParticleForce.new() end

---Pushes the same way everywhere. The push turns and scales with the force.
---@param x number
---@param y? number # 0 by default
function MOAIParticleForce:initLinear(x, y) end

---Pulls towards the force, as strongly at any distance.
---@param pull number
function MOAIParticleForce:initRadial(pull) end

---Pulls towards the force: by `pull` close to it, and not at all from `radius` on.
---@param radius number
---@param pull number
function MOAIParticleForce:initAttractor(radius, pull) end

---Pulls towards the force: by `pull` at `radius`, and growing with the square of the distance.
---@param radius number
---@param pull number
function MOAIParticleForce:initBasin(radius, pull) end

---Makes the push an acceleration (`GRAVITY`, the default), one divided by the mass (`FORCE`), or a drift (`OFFSET`).
---@param kind integer
function MOAIParticleForce:setType(kind) end

---Adds bursts of particles to a system. Its world position is used as a position in the system's space.
---@class MOAIParticleEmitter: MOAIAction, MOAITransform
local MOAIParticleEmitter = {}

---Sets the system that gets the particles.
---@param system? MOAIParticleSystem
function MOAIParticleEmitter:setSystem(system) end

---Sets the number of particles in a burst: `min`, or from `min` to just below `max`. The default is 1.
---@param min number
---@param max? number # min by default
function MOAIParticleEmitter:setEmission(min, max) end

---Sets the range of directions in which particles start to move, in degrees. The default is all directions.
---@param min number
---@param max number
function MOAIParticleEmitter:setAngle(min, max) end

---Sets the range of speeds at which particles start to move. The default is from 0 to 1.
---@param min number
---@param max? number # min by default
function MOAIParticleEmitter:setMagnitude(min, max) end

---Makes particles start within a circle of radius `first`, or a ring from `first` to `second`.
---@param first number
---@param second? number
function MOAIParticleEmitter:setRadius(first, second) end

---Makes particles start within a rectangle.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
function MOAIParticleEmitter:setRect(xMin, yMin, xMax, yMax) end

---Adds `count` particles, or one burst, at the emitter's next update. It need not be running.
---@param count? number
function MOAIParticleEmitter:surge(count) end

---An emitter that bursts at intervals of time while it runs.
---@class MOAIParticleTimedEmitter: MOAIParticleEmitter
MOAIParticleTimedEmitter = {}

---@return MOAIParticleTimedEmitter
function MOAIParticleTimedEmitter.new() end

---Sets the range of seconds between bursts, by default 1. There is at most one burst a step.
---@param min number
---@param max? number # min by default
function MOAIParticleTimedEmitter:setFrequency(min, max) end

---An emitter that bursts at intervals along its path. The y axis of a burst points the way that it is going.
---@class MOAIParticleDistanceEmitter: MOAIParticleEmitter
MOAIParticleDistanceEmitter = {}

---@return MOAIParticleDistanceEmitter
function MOAIParticleDistanceEmitter.new() end

---Sets the range of distances between bursts.
---@param min number
---@param max? number # min by default
function MOAIParticleDistanceEmitter:setDistance(min, max) end

---Restarts the path at the next update, so that a jump leaves no particles.
function MOAIParticleDistanceEmitter:reset() end

---An effect from Particle Designer, for `MOAIParticleState:setPlugin`. Its sizes suit a deck that is 1 by 1.
---@class MOAIParticlePexPlugin: MOAILuaObject
MOAIParticlePexPlugin = {}

---@return MOAIParticlePexPlugin
function MOAIParticlePexPlugin.new() end

---Reads a PEX file. A setting that makes no sense warns, and counts as left out.
---@param path string
---@return MOAIParticlePexPlugin plugin
function MOAIParticlePexPlugin.load(path) end

---Returns the number of registers that it uses in each particle, from the first on.
---@return integer registers
function MOAIParticlePexPlugin:getSize() end

---Returns the absolute path of the texture, which lies beside the PEX file.
---@return string path
function MOAIParticlePexPlugin:getTextureName() end

---Returns the two factors for `MOAIProp:setBlendMode`.
---@return integer source
---@return integer dest
function MOAIParticlePexPlugin:getBlendMode() end

---Returns how long the effect should emit for, which is negative if it has no end.
---@return number seconds
function MOAIParticlePexPlugin:getDuration() end

---Returns the number of particles to reserve.
---@return integer count
function MOAIParticlePexPlugin:getMaxParticles() end

---Returns the range for `MOAIParticleState:setTerm`.
---@return number min
---@return number max
function MOAIParticlePexPlugin:getLifespan() end

---Returns the number for an emitter's `setEmission`.
---@return integer count
function MOAIParticlePexPlugin:getEmission() end

---Returns the interval for an emitter's `setFrequency`.
---@return number seconds
function MOAIParticlePexPlugin:getFrequency() end

---Returns the rectangle over which it scatters new particles.
---@return number xMin
---@return number yMin
---@return number xMax
---@return number yMax
function MOAIParticlePexPlugin:getRect() end

---A deck with one item, which is made of a vertex buffer's vertices.
---@class MOAIMesh: MOAIDeck
---@field GL_LINE_LOOP integer
---@field GL_LINE_STRIP integer
---@field GL_LINES integer
---@field GL_POINTS integer
---@field GL_TRIANGLE_FAN integer
---@field GL_TRIANGLE_STRIP integer
---@field GL_TRIANGLES integer
MOAIMesh = {}

---@return MOAIMesh
function MOAIMesh.new() end

---Sets the vertices. They stay on the GPU until they change.
---@param buffer? MOAIVertexBuffer
function MOAIMesh:setVertexBuffer(buffer) end

---Sets the order in which the vertices are used. With none, each is used once, in turn.
---@param buffer? MOAIIndexBuffer
function MOAIMesh:setIndexBuffer(buffer) end

---Sets what the vertices make. The default is `GL_TRIANGLES`.
---@param primitive integer
function MOAIMesh:setPrimType(primitive) end

---Sets the width of lines, in window units, as far as the GPU has wide lines.
---@param width number
function MOAIMesh:setPenWidth(width) end

---Sets the size of points, in window units.
---@param size number
function MOAIMesh:setPointSize(size) end

---The attributes of a vertex, in the order in which they are declared. The built-in shader takes the position from index 1, the UV from 2 and the colour from 3.
---@class MOAIVertexFormat: MOAILuaObject
---@field GL_BYTE integer
---@field GL_FLOAT integer
---@field GL_SHORT integer
---@field GL_UNSIGNED_BYTE integer
---@field GL_UNSIGNED_SHORT integer
MOAIVertexFormat = {}

---@return MOAIVertexFormat
function MOAIVertexFormat.new() end

---Adds an attribute of one to four components. If normalized, whole numbers stand for 0 to 1, or -1 to 1.
---@param index integer
---@param component integer
---@param size integer
---@param normalized? boolean # false by default
function MOAIVertexFormat:declareAttribute(index, component, size, normalized) end

---Adds the position, from which `MOAIVertexBuffer:bless` takes the bounds.
---@param index integer
---@param component integer
---@param size integer
function MOAIVertexFormat:declareCoord(index, component, size) end

---Adds texture coordinates.
---@param index integer
---@param component integer
---@param size integer
function MOAIVertexFormat:declareUV(index, component, size) end

---Adds a colour of four normalized components.
---@param index integer
---@param component integer
function MOAIVertexFormat:declareColor(index, component) end

---Adds a normal of three components.
---@param index integer
---@param component integer
function MOAIVertexFormat:declareNormal(index, component) end

---The bytes of a mesh's vertices, which are written in turn.
---@class MOAIVertexBuffer: MOAILuaObject
MOAIVertexBuffer = {}

---@return MOAIVertexBuffer
function MOAIVertexBuffer.new() end

---Sets how the bytes are to be read.
---@param format? MOAIVertexFormat
function MOAIVertexBuffer:setFormat(format) end

---Empties the buffer, and makes room for a number of bytes.
---@param bytes number
function MOAIVertexBuffer:reserve(bytes) end

---Empties the buffer, and makes room for a number of vertices of its format.
---@param count integer
function MOAIVertexBuffer:reserveVerts(count) end

---Empties the buffer, so that it can be written again.
function MOAIVertexBuffer:reset() end

---Frees the bytes, and removes the format.
function MOAIVertexBuffer:release() end

---Computes the bounds of the vertices that have been written. A mesh without bounds is not drawn.
function MOAIVertexBuffer:bless() end

---Writes a colour as four bytes.
---@param r? number # 1 by default
---@param g? number # 1 by default
---@param b? number # 1 by default
---@param a? number # 1 by default
function MOAIVertexBuffer:writeColor32(r, g, b, a) end

---Writes each number as a float of four bytes.
---@param ... any
function MOAIVertexBuffer:writeFloat(...) end

---Writes each whole number as one byte.
---@param ... any
function MOAIVertexBuffer:writeInt8(...) end

---Writes each whole number as two bytes.
---@param ... any
function MOAIVertexBuffer:writeInt16(...) end

---Writes each whole number as four bytes, the lowest first.
---@param ... any
function MOAIVertexBuffer:writeInt32(...) end

---The order in which a mesh uses its vertices.
---@class MOAIIndexBuffer: MOAILuaObject
MOAIIndexBuffer = {}

---@return MOAIIndexBuffer
function MOAIIndexBuffer.new() end

---Makes room for a number of indices, which all begin as 1.
---@param count integer
function MOAIIndexBuffer:reserve(count) end

---Puts a vertex's number at a place in the list. Both count from 1.
---@param index integer
---@param vertex integer
function MOAIIndexBuffer:setIndex(index, vertex) end

---Frees the indices.
function MOAIIndexBuffer:release() end

---A GPU program in GLSL ES 1.00. Each uniform is also an attribute of the node, under its own index.
---@class MOAIShader: MOAINode
---@field UNIFORM_COLOR integer
---@field UNIFORM_FLOAT integer
---@field UNIFORM_INT integer
---@field UNIFORM_PEN_COLOR integer
---@field UNIFORM_SAMPLER integer
---@field UNIFORM_TRANSFORM integer
---@field UNIFORM_VIEW_PROJ integer
---@field UNIFORM_WORLD integer
---@field UNIFORM_WORLD_VIEW_PROJ integer
---@field UNIFORM_WORLD_VIEW integer
MOAIShader = {}

---@return MOAIShader
function MOAIShader.new() end

---Takes the text of the two stages. They are compiled when the shader is first drawn with.
---@param vertex string
---@param fragment string
function MOAIShader:load(vertex, fragment) end

---Loads a fragment stage from a file, for sprites, tile maps, particles and text. It gets `varying vec2 uvVarying` and `varying vec4 colorVarying`, and a sampler that is not set reads the prop's texture.
---@param path string
function MOAIShader:loadFragment(path) end

---Sets a uniform by its name, to numbers, booleans, textures or lists of those. A `mat4` also takes a transform, and a `vec4` a `MOAIColor`, as they are now. A name or a value that does not suit the shader raises an error.
---@param name string
---@param ... any
function MOAIShader:set(name, ...) end

---Returns whether the shader's text declares a uniform.
---@param name string
---@return boolean declared
function MOAIShader:hasUniform(name) end

---Names the variable that gets a vertex's attribute. A sprite has three: its position, its UV and its colour.
---@param index integer
---@param name string
function MOAIShader:setVertexAttribute(index, name) end

---Forgets all uniforms, and makes room for new ones.
---@param count? integer
function MOAIShader:reserveUniforms(count) end

---Binds an index to a uniform of one of the `UNIFORM_` types.
---@param index integer
---@param name string
---@param kind? integer
function MOAIShader:declareUniform(index, name, kind) end

---Binds an index to a `float`, and sets it.
---@param index integer
---@param name string
---@param value? number # 0 by default
function MOAIShader:declareUniformFloat(index, name, value) end

---Binds an index to an `int`, and sets it.
---@param index integer
---@param name string
---@param value? integer # 0 by default
function MOAIShader:declareUniformInt(index, name, value) end

---Binds an index to a `sampler2D`, which reads one texture of a `MOAIMultiTexture`, from 1.
---@param index integer
---@param name string
---@param unit? integer # 1 by default
function MOAIShader:declareUniformSampler(index, name, unit) end

---Removes the uniform at an index.
---@param index integer
function MOAIShader:clearUniform(index) end

---The built-in shaders.
---@class MOAIShaderMgr
---@field DECK2D_SHADER integer
---@field DECK2D_TEX_ONLY_SHADER integer
---@field FONT_SHADER integer
---@field LINE_SHADER integer
---@field MESH_SHADER integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIShaderMgr = {}

---Returns a built-in shader: the same object each time.
---@param preset integer
---@return MOAIShader? shader
function MOAIShaderMgr.getShader(preset) end

---Several textures for one shader. It can go wherever a texture can.
---@class MOAIMultiTexture: MOAILuaObject
MOAIMultiTexture = {}

---@return MOAIMultiTexture
function MOAIMultiTexture.new() end

---Removes all textures, and makes room for up to `MOAIGfxDevice.getMaxTextureUnits()` new ones.
---@param count? integer
function MOAIMultiTexture:reserve(count) end

---Sets or clears the texture of a unit, from 1.
---@param unit integer
---@param texture? MOAITextureBase
function MOAIMultiTexture:setTexture(unit, texture) end

---An image that is its own texture, for pictures that change.
---@class MOAIImageTexture: MOAIImage, MOAITextureBase
MOAIImageTexture = {}

---@return MOAIImageTexture
function MOAIImageTexture.new() end

---Sends the changes to the image to the GPU. With a rectangle around them, the rest is not sent.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIImageTexture:invalidate(xMin, yMin, xMax, yMax) end

---Moai 1.6's name for `invalidate`.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIImageTexture:updateRegion(xMin, yMin, xMax, yMax) end

---Frees the pixels, which leaves the image and the texture empty.
function MOAIImageTexture:release() end

---A frame buffer that draws into its own texture while it is in the buffer table. The picture's bottom is at v = 0.
---@class MOAIFrameBufferTexture: MOAITextureBase, MOAIFrameBuffer
MOAIFrameBufferTexture = {}

---@return MOAIFrameBufferTexture
function MOAIFrameBufferTexture.new() end

---Makes the texture blank, at a size. Any `depthFormat` adds a depth buffer. It gets a stencil buffer when it needs one.
---@param width integer
---@param height integer
---@param colorFormat? integer
---@param depthFormat? integer # 0 by default
function MOAIFrameBufferTexture:init(width, height, colorFormat, depthFormat) end

---Sets whether it has as many pixels for each unit as the window has, so that it is as sharp on a scaled window. Its size, and that of its viewports, stay in units.
---@param matches? boolean # true by default
function MOAIFrameBufferTexture:setMatchesWindow(matches) end

---Draws within a script deck's callback, in its prop's space and with `MOAIGfxDevice`'s pen.
---@class MOAIDraw
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIDraw = {}

---Joins points in turn. They are given as `x, y, x, y, ...`, or as one table of those.
---@param ... number|number[]
function MOAIDraw.drawLine(...) end

---Draws a square of the pen's point size at each point. They are given as to `drawLine`.
---@param ... number|number[]
function MOAIDraw.drawPoints(...) end

---Draws a line through a point, across the whole view in both directions.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param dx? number # 0 by default
---@param dy? number # 0 by default
function MOAIDraw.drawRay(x, y, dx, dy) end

---Outlines a rectangle.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIDraw.drawRect(xMin, yMin, xMax, yMax) end

---Draws the edges of the box between two corners.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
---@param x1? number
---@param y1? number
---@param z1? number
function MOAIDraw.drawBoxOutline(x, y, z, x1, y1, z1) end

---Outlines a circle with `steps` straight lines.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param radius? number # 0 by default
---@param steps? integer # 64 by default
function MOAIDraw.drawCircle(x, y, radius, steps) end

---Outlines an ellipse with `steps` straight lines.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param xRadius? number # 0 by default
---@param yRadius? number # 0 by default
---@param steps? integer # 64 by default
function MOAIDraw.drawEllipse(x, y, xRadius, yRadius, steps) end

---Plots a curve with `steps` straight lines: its time along x, and its value along y.
---@param curve MOAIAnimCurveBase
---@param steps? integer # 1 by default
function MOAIDraw.drawAnimCurve(curve, steps) end

---Fills a rectangle.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
function MOAIDraw.fillRect(xMin, yMin, xMax, yMax) end

---Fills a circle of `steps` sides.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param radius? number # 0 by default
---@param steps? integer # 64 by default
function MOAIDraw.fillCircle(x, y, radius, steps) end

---Fills an ellipse of `steps` sides.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param xRadius? number # 0 by default
---@param yRadius? number # 0 by default
---@param steps? integer # 64 by default
function MOAIDraw.fillEllipse(x, y, xRadius, yRadius, steps) end

---Fills the triangles from the first point to each later pair. The points are given as to `drawLine`.
---@param ... number|number[]
function MOAIDraw.fillFan(...) end

---Copies a texture into a rectangle, with its first row at `yMin`. It is neither tinted by the pen nor blended.
---@param xMin? number
---@param yMin? number
---@param xMax? number
---@param yMax? number
---@param source MOAITextureBase|MOAIMultiTexture|MOAIImage|MOAIDataBuffer|MOAIStream|string
---@param flags? integer
function MOAIDraw.drawTexture(xMin, yMin, xMax, yMax, source, flags) end

---Draws a string from its upper left corner, with y pointing down, and a black shadow if that has an offset.
---@param font MOAIFont
---@param size? number # 0 by default
---@param text string
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param scale? number # 1 by default
---@param shadowX? number # 0 by default
---@param shadowY? number # 0 by default
function MOAIDraw.drawText(font, size, text, x, y, scale, shadowX, shadowY) end

---Outlines that layers draw over their props. All kinds begin hidden.
---@class MOAIDebugLines
---@field PARTITION_CELLS integer
---@field PARTITION_PADDED_CELLS integer
---@field PROP_MODEL_BOUNDS integer
---@field PROP_WORLD_BOUNDS integer
---@field TEXT_BOX integer
---@field TEXT_BOX_BASELINES integer
---@field TEXT_BOX_LAYOUT integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIDebugLines = {}

---Shows one kind of outline, with a width in window units and a colour.
---@param style integer
---@param width? number # 1 by default
---@param r? number # 1 by default
---@param g? number # 1 by default
---@param b? number # 1 by default
---@param a? number # 1 by default
function MOAIDebugLines.setStyle(style, width, r, g, b, a) end

---Shows or hides one kind of outline.
---@param style integer
---@param shown? boolean # true by default
function MOAIDebugLines.showStyle(style, shown) end

---The data of a glTF or GLB file, which any number of instances share. `moai.model` loads it.
---@class MOAIModel: MOAILuaObject
MOAIModel = {}

---Returns a new instance, in its rest pose and in no layer.
---@return MOAIModelInstance instance
function MOAIModel:instantiate() end

---Returns a list of the clips' names, in the order of their numbers. A clip with no name has an empty one.
---@return table names
function MOAIModel:getClipNames() end

---Returns a list of the nodes' names. A parent comes before its children.
---@return table names
function MOAIModel:getNodeNames() end

---Returns the bounds of the rest pose, if the model has a mesh.
---@return number? xMin
---@return number? yMin
---@return number? zMin
---@return number? xMax
---@return number? yMax
---@return number? zMax
function MOAIModel:getBounds() end

---Returns whether the model was loaded from the cooked form that `package` makes.
---@return boolean cooked
function MOAIModel:isCooked() end

---One copy of a model: a prop with the model's nodes below it. They follow it into a layer, and take its transform, colour and visibility. Its own bounds are those of the rest pose.
---@class MOAIModelInstance: MOAIProp
MOAIModelInstance = {}

---Returns the first node of a name, or nil. It is a `MOAIModelMesh`, a `MOAILight`, or else a `MOAITransform`.
---@param name string
---@return MOAITransform? node
function MOAIModelInstance:find(name) end

---Returns a list of the nodes that have a mesh.
---@return table meshes
function MOAIModelInstance:getMeshes() end

---Returns the instance itself, so that whatever picking finds of a model has this function.
---@return MOAIModelInstance? instance
function MOAIModelInstance:getInstance() end

---Returns the model that it is an instance of.
---@return MOAIModel? model
function MOAIModelInstance:getModel() end

---Plays a clip, by its name or its number, while all the others fade out. A clip that loops and is playing already goes on from where it is. Each clip of an instance always has the same action.
---@param clip string|integer
---@param options moai.model.PlayOptions?
---@return MOAIModelAnim? action
function MOAIModelInstance:play(clip, options) end

---Like `play`, but the other clips go on, and are blended with this one by their weights.
---@param clip string|integer
---@param options moai.model.PlayOptions?
---@return MOAIModelAnim? action
function MOAIModelInstance:blend(clip, options) end

---Fades all the clips out, which takes their nodes back to the rest pose.
---@param seconds? number # 0 by default
function MOAIModelInstance:stop(seconds) end

---Sets whether its meshes cast shadows. By default they do.
---@param casts? boolean # true by default
function MOAIModelInstance:setCastsShadows(casts) end

---A node of a model that has a mesh. It is in its instance's layer. It is drawn with its transform, colour and visibility, and its materials take the place of a prop's other settings.
---@class MOAIModelMesh: MOAIProp
MOAIModelMesh = {}

---Returns the instance that it belongs to.
---@return MOAIModelInstance? instance
function MOAIModelMesh:getInstance() end

---Sets the weight of a morph target.
---@param target string|integer
---@param weight number
function MOAIModelMesh:setWeight(target, weight) end

---Returns the weight of a morph target.
---@param target string|integer
---@return number weight
function MOAIModelMesh:getWeight(target) end

---Returns the attribute that is a morph target's weight, for eases and links.
---@param target string|integer
---@return integer attr
function MOAIModelMesh:getWeightAttr(target) end

---A timer that plays one clip on one instance of a model. While it has any weight it takes part in the pose, even if it has stopped.
---@class MOAIModelAnim: MOAITimer
---@field ATTR_WEIGHT integer
MOAIModelAnim = {}

---Sets the clip's share in the pose, at once or over some seconds.
---@param weight number
---@param seconds? number # 0 by default
function MOAIModelAnim:setWeight(weight, seconds) end

---Returns the weight.
---@return number weight
function MOAIModelAnim:getWeight() end

---Takes the weight to 0, and then stops.
---@param seconds? number # 0 by default
function MOAIModelAnim:fadeOut(seconds) end

---Returns the end of the span, which is the clip's length unless `setSpan` has changed it.
---@return number seconds
function MOAIModelAnim:getLength() end

---Lights the models in its layer with its colour, along its negative z axis. `moai.model` makes it.
---@class MOAILight: MOAIProp
---@field ATTR_INTENSITY integer
MOAILight = {}

---Sets the factor for the light's colour.
---@param intensity number
function MOAILight:setIntensity(intensity) end

---Returns the intensity.
---@return number intensity
function MOAILight:getIntensity() end

---Sets where a point or a spot has faded to nothing, or how far from the camera a sun's shadows reach.
---@param distance number
function MOAILight:setRange(distance) end

---Sets whether a sun casts shadows. Any other light raises an error for `true`.
---@param casts? boolean # true by default
function MOAILight:setCastsShadows(casts) end

---A sound file, which can play as any number of voices at once. `moai.audio` loads it.
---@class MOAIAudioClip: MOAILuaObject
MOAIAudioClip = {}

---Starts a new voice. An unknown option, or one of the wrong type, raises an error. A volume, a pitch or a pan is kept within its range.
---@param options moai.audio.Options?
---@return MOAIAudioVoice voice
function MOAIAudioClip:play(options) end

---Returns the length.
---@return number seconds
function MOAIAudioClip:getLength() end

---One playing of a clip. It plays to its end even if the game drops it, and cannot be started again.
---@class MOAIAudioVoice: MOAINode
---@field ATTR_VOLUME integer
---@field ATTR_PITCH integer
---@field ATTR_PAN integer
MOAIAudioVoice = {}

---Returns whether it is playing, which a paused voice is not. A pause of its bus does not count.
---@return boolean playing
function MOAIAudioVoice:isPlaying() end

---Returns whether it is paused.
---@return boolean paused
function MOAIAudioVoice:isPaused() end

---Holds it where it is.
function MOAIAudioVoice:pause() end

---Lets a paused voice go on.
function MOAIAudioVoice:resume() end

---Ends it, after a fade of this long.
---@param seconds? number # 0 by default
function MOAIAudioVoice:stop(seconds) end

---Returns the volume.
---@return number volume
function MOAIAudioVoice:getVolume() end

---Sets the volume, from 0 to 16.
---@param volume number
function MOAIAudioVoice:setVolume(volume) end

---Takes the volume to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioVoice:seekVolume(goal, seconds, ease) end

---Returns the pitch.
---@return number pitch
function MOAIAudioVoice:getPitch() end

---Sets the pitch, from 0.01 to 16. At 2 it is an octave higher, and twice as fast.
---@param pitch number
function MOAIAudioVoice:setPitch(pitch) end

---Takes the pitch to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioVoice:seekPitch(goal, seconds, ease) end

---Returns the pan.
---@return number pan
function MOAIAudioVoice:getPan() end

---Sets the pan, from -1 on the left to 1 on the right.
---@param pan number
function MOAIAudioVoice:setPan(pan) end

---Takes the pan to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioVoice:seekPan(goal, seconds, ease) end

---Returns the volume and the pan that go into its bus, with its fade and its place counted in.
---@return number volume
---@return number pan
function MOAIAudioVoice:getOutput() end

---Returns how far into the clip it is.
---@return number seconds
function MOAIAudioVoice:getPosition() end

---Goes to a point in the clip.
---@param seconds number
function MOAIAudioVoice:setPosition(seconds) end

---Returns whether it repeats.
---@return boolean looping
function MOAIAudioVoice:isLooping() end

---Sets whether it repeats. A voice that stops repeating plays on to the end of its clip.
---@param looping boolean
function MOAIAudioVoice:setLooping(looping) end

---A group of voices with one volume and one set of effects. `moai.audio` makes it.
---@class MOAIAudioBus: MOAINode
---@field ATTR_VOLUME integer
---@field ATTR_LOW_PASS integer
---@field ATTR_REVERB integer
MOAIAudioBus = {}

---Returns the volume.
---@return number volume
function MOAIAudioBus:getVolume() end

---Sets the volume, from 0 to 16. It begins at 1.
---@param volume number
function MOAIAudioBus:setVolume(volume) end

---Takes the volume to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioBus:seekVolume(goal, seconds, ease) end

---Returns the cutoff of the low-pass filter.
---@return number hertz
function MOAIAudioBus:getLowPass() end

---Muffles the frequencies above a cutoff, from 20 hertz on. At 20,000, or with no argument, the filter is off.
---@param hertz? number
function MOAIAudioBus:setLowPass(hertz) end

---Takes the cutoff of the low-pass filter to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioBus:seekLowPass(goal, seconds, ease) end

---Returns the amount of reverb.
---@return number reverb
function MOAIAudioBus:getReverb() end

---Sets how much reverb is added, from 0 to 1.
---@param reverb number
function MOAIAudioBus:setReverb(reverb) end

---Takes the amount of reverb to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds? number # 0 by default
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIAudioBus:seekReverb(goal, seconds, ease) end

---Sets how long the reverb lasts, and how much sooner its high notes fade. Both are from 0 to 1, and begin at 0.5.
---@param size number
---@param damping? number # 0.5 by default
function MOAIAudioBus:setRoom(size, damping) end

---Holds all its voices where they are, including those that start later.
function MOAIAudioBus:pause() end

---Lets its voices go on.
function MOAIAudioBus:resume() end

---Returns whether it is paused.
---@return boolean paused
function MOAIAudioBus:isPaused() end

---Stops all its voices, after a fade of this long. The master bus stops every sound.
---@param seconds? number # 0 by default
function MOAIAudioBus:stopVoices(seconds) end

---The mixer. With no audio device, sounds are silent and otherwise behave the same.
---@class MOAIUntzSystem
---@field RECORDABLE integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIUntzSystem = {}

---Opens the audio device, as loading a sound also does. Moai's arguments for the buffer size and options are ignored.
---@param rate? integer
function MOAIUntzSystem.initialize(rate) end

---Returns the sample rate that the game has asked for.
---@return integer rate
function MOAIUntzSystem.getSampleRate() end

---Sets what `getSampleRate` returns. Each sound is converted from its own rate straight to the device's.
---@param rate? integer
function MOAIUntzSystem.setSampleRate(rate) end

---Returns the volume that scales every sound.
---@return number volume
function MOAIUntzSystem.getVolume() end

---Sets the volume that scales every sound, from 0 to 1.
---@param volume? number # 1 by default
function MOAIUntzSystem.setVolume(volume) end

---A sound or a piece of music. Its position and its end follow the simulation's time. Its getters return nothing until it is loaded. If it is collected while it plays, it goes on to its end, unless it loops.
---@class MOAIUntzSound: MOAINode
---@field ATTR_VOLUME integer
MOAIUntzSound = {}

---@return MOAIUntzSound
function MOAIUntzSound.new() end

---Takes a buffer, or a WAV, Ogg Vorbis, MP3, AIFF or FLAC file, and is then stopped, at full volume and not looping. A file is decoded as it plays if it is long or `preload` is false.
---@param source string|MOAIUntzSampleBuffer
---@param preload? boolean # true by default
function MOAIUntzSound:load(source, preload) end

---Plays from the position, or from the start if it is playing already.
function MOAIUntzSound:play() end

---Stops, and keeps the position.
function MOAIUntzSound:pause() end

---Stops, and goes back to the start.
function MOAIUntzSound:stop() end

---Returns whether it is playing, which a paused sound is not.
---@return boolean? playing
function MOAIUntzSound:isPlaying() end

---Returns whether it is paused.
---@return boolean? paused
function MOAIUntzSound:isPaused() end

---Returns the length.
---@return number? seconds
function MOAIUntzSound:getLength() end

---Returns how far into the sound it is.
---@return number? seconds
function MOAIUntzSound:getPosition() end

---Goes to a point in the sound.
---@param seconds? number # 0 by default
function MOAIUntzSound:setPosition(seconds) end

---Returns whether it repeats.
---@return boolean? looping
function MOAIUntzSound:isLooping() end

---Sets whether it repeats, with no gap.
---@param looping? boolean # false by default
function MOAIUntzSound:setLooping(looping) end

---Sets the part that repeats while it loops, in seconds. Equal points mean the whole sound.
---@param start? number # 0 by default
---@param finish? number # 0 by default
function MOAIUntzSound:setLoopPoints(start, finish) end

---Returns the volume.
---@return number? volume
function MOAIUntzSound:getVolume() end

---Sets the volume, from 0 to 1.
---@param volume? number # 0 by default
function MOAIUntzSound:setVolume(volume) end

---Changes the volume over time, or at once and with no result if the time is 0.
---@param change number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIUntzSound:moveVolume(change, seconds, ease) end

---Takes the volume to a goal over time, or at once and with no result if the time is 0.
---@param goal number
---@param seconds number
---@param ease? integer # SMOOTH by default
---@return MOAIEaseDriver? action
function MOAIUntzSound:seekVolume(goal, seconds, ease) end

---Samples from -1 to 1, with the channels interleaved. Sounds that have loaded a buffer play what is written to it afterwards too, until its next `load` or `prepareBuffer`.
---@class MOAIUntzSampleBuffer: MOAINode
MOAIUntzSampleBuffer = {}

---@return MOAIUntzSampleBuffer
function MOAIUntzSampleBuffer.new() end

---Decodes the whole of a sound file.
---@param path string
function MOAIUntzSampleBuffer:load(path) end

---Fills the buffer with silence. A frame is one sample for each channel, and the rate is in frames a second.
---@param channels integer
---@param frames integer
---@param rate integer
function MOAIUntzSampleBuffer:prepareBuffer(channels, frames, rate) end

---Describes the samples, with zeros if there are none.
---@return integer bits
---@return integer channels
---@return integer frames
---@return integer rate
---@return number seconds
function MOAIUntzSampleBuffer:getInfo() end

---Returns all the samples in a new table.
---@return table samples
function MOAIUntzSampleBuffer:getData() end

---Copies a list of samples in, from position `start` on, as far as they fit.
---@param data table
---@param start integer
function MOAIUntzSampleBuffer:setData(data, start) end

---Like `setData`, from the first `length` bytes of a string of signed, little-endian, 16-bit samples.
---@param data string
---@param length integer
---@param start integer
function MOAIUntzSampleBuffer:setRawData(data, length, start) end

---A simulation of rigid bodies, which runs while it is started. Nothing can be added to it from a collision handler.
---@class MOAIBox2DWorld: MOAIAction
---@field DEBUG_DRAW_SHAPES integer
---@field DEBUG_DRAW_JOINTS integer
---@field DEBUG_DRAW_BOUNDS integer
---@field DEBUG_DRAW_PAIRS integer
---@field DEBUG_DRAW_CENTERS integer
---@field DEBUG_DRAW_DEFAULT integer
MOAIBox2DWorld = {}

---@return MOAIBox2DWorld
function MOAIBox2DWorld.new() end

---Chooses the version of Box2D, before the first body is added. 2 is Moai's, and the default. 3 is faster and has capsules, shape queries and a character mover, but no gear or pulley joints.
---@param version number
function MOAIBox2DWorld:setSolver(version) end

---Returns what `setSolver` set.
---@return integer version
function MOAIBox2DWorld:getSolver() end

---Adds a body, which stays until it is destroyed.
---@param kind integer
---@param x? number # 0 by default
---@param y? number # 0 by default
---@return MOAIBox2DBody body
function MOAIBox2DWorld:addBody(kind, x, y) end

---Keeps two points as far apart as they are now: rigidly, or with a spring if there is a frequency.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param aX number
---@param aY number
---@param bX number
---@param bY number
---@param frequency? number # 0 by default
---@param dampingRatio? number # 0 by default
---@param collides? boolean # false by default
---@return MOAIBox2DDistanceJoint joint
function MOAIBox2DWorld:addDistanceJoint(bodyA, bodyB, aX, aY, bX, bY, frequency, dampingRatio, collides) end

---Adds friction between two bodies, like that of a floor seen from above.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@param maxForce? number # 0 by default
---@param maxTorque? number # 0 by default
---@return MOAIBox2DFrictionJoint joint
function MOAIBox2DWorld:addFrictionJoint(bodyA, bodyB, x, y, maxForce, maxTorque) end

---Couples two revolute or prismatic joints, whose second bodies are dynamic. It is destroyed with either. It needs solver 2.
---@param jointA MOAIBox2DJoint
---@param jointB MOAIBox2DJoint
---@param ratio number
---@return MOAIBox2DGearJoint joint
function MOAIBox2DWorld:addGearJoint(jointA, jointB, ratio) end

---Drives the second body to an offset from the first. The offset begins as their present one.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@return MOAIBox2DMotorJoint joint
function MOAIBox2DWorld:addMotorJoint(bodyA, bodyB) end

---Attaches to the second body at a point, and pulls that point towards a target.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@param maxForce number
---@param frequency? number # 5 by default
---@param dampingRatio? number # 0.7 by default
---@return MOAIBox2DMouseJoint joint
function MOAIBox2DWorld:addMouseJoint(bodyA, bodyB, x, y, maxForce, frequency, dampingRatio) end

---Lets two bodies only slide along an axis.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@param axisX number
---@param axisY number
---@return MOAIBox2DPrismaticJoint joint
function MOAIBox2DWorld:addPrismaticJoint(bodyA, bodyB, x, y, axisX, axisY) end

---Hangs two bodies from two fixed points, so that the first length plus `ratio` times the second stays the same. It needs solver 2.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param groundAX number
---@param groundAY number
---@param groundBX number
---@param groundBY number
---@param aX number
---@param aY number
---@param bX number
---@param bY number
---@param ratio number
---@param lengthA number
---@param lengthB number
---@return MOAIBox2DPulleyJoint joint
function MOAIBox2DWorld:addPulleyJoint(bodyA, bodyB, groundAX, groundAY, groundBX, groundBY, aX, aY, bX, bY, ratio, lengthA, lengthB) end

---Pins two bodies together at a point in the world.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@return MOAIBox2DRevoluteJoint joint
function MOAIBox2DWorld:addRevoluteJoint(bodyA, bodyB, x, y) end

---Pins two bodies together at a point in each one's own space.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param aX number
---@param aY number
---@param bX number
---@param bY number
---@return MOAIBox2DRevoluteJoint joint
function MOAIBox2DWorld:addRevoluteJointLocal(bodyA, bodyB, aX, aY, bX, bY) end

---Keeps two points, given in the world, from getting further apart than a length.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param maxLength? number # 1 by default
---@param aX? number # 0 by default
---@param aY? number # 0 by default
---@param bX? number # 0 by default
---@param bY? number # 0 by default
---@param collides? boolean # false by default
---@return MOAIBox2DRopeJoint joint
function MOAIBox2DWorld:addRopeJoint(bodyA, bodyB, maxLength, aX, aY, bX, bY, collides) end

---Joins two bodies rigidly.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@return MOAIBox2DWeldJoint joint
function MOAIBox2DWorld:addWeldJoint(bodyA, bodyB, x, y) end

---Lets the second body turn freely, and slide along an axis on a spring of 2 Hz.
---@param bodyA MOAIBox2DBody
---@param bodyB MOAIBox2DBody
---@param x number
---@param y number
---@param axisX number
---@param axisY number
---@return MOAIBox2DWheelJoint joint
function MOAIBox2DWorld:addWheelJoint(bodyA, bodyB, x, y, axisX, axisY) end

---Returns whether a line hits anything and, if so, where it first does and the fixture.
---@param fromX? number # 0 by default
---@param fromY? number # 0 by default
---@param toX? number # 0 by default
---@param toY? number # 0 by default
---@return boolean hit
---@return number? x
---@return number? y
---@return MOAIBox2DFixture? fixture
function MOAIBox2DWorld:getRayCast(fromX, fromY, toX, toY) end

---Moves a circle by `dx, dy`, and returns whether it hits a fixture of these categories and, if so, where and after what fraction of the move. It passes through sensors, and through what it touches at the start. It needs solver 3.
---@param x number
---@param y number
---@param radius number
---@param dx number
---@param dy number
---@param categories? integer
---@return boolean hit
---@return number? x
---@return number? y
---@return MOAIBox2DFixture? fixture
---@return number? normalX
---@return number? normalY
---@return number? fraction
function MOAIBox2DWorld:castCircle(x, y, radius, dx, dy, categories) end

---Like `castCircle`, for the convex hull of one to eight points `{ x, y, x, y, ... }`, grown by a radius.
---@param coordinates table
---@param radius number
---@param dx number
---@param dy number
---@param categories? integer
---@return boolean hit
---@return number? x
---@return number? y
---@return MOAIBox2DFixture? fixture
---@return number? normalX
---@return number? normalY
---@return number? fraction
function MOAIBox2DWorld:castShape(coordinates, radius, dx, dy, categories) end

---Returns a list of the fixtures of these categories that overlap a circle, sensors included. A radius of 0 tests a point. It needs solver 3.
---@param x number
---@param y number
---@param radius number
---@param categories? integer
---@return table fixtures
function MOAIBox2DWorld:overlapCircle(x, y, radius, categories) end

---Like `overlapCircle`, for a rectangle.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param categories? integer
---@return table fixtures
function MOAIBox2DWorld:overlapRect(xMin, yMin, xMax, yMax, categories) end

---Like `overlapCircle`, for the convex hull of one to eight points `{ x, y, x, y, ... }`, grown by a radius.
---@param coordinates table
---@param radius? number # 0 by default
---@param categories? integer
---@return table fixtures
function MOAIBox2DWorld:overlapShape(coordinates, radius, categories) end

---Returns the acceleration of a falling body.
---@return number x
---@return number y
function MOAIBox2DWorld:getGravity() end

---Sets the acceleration of a falling body. It is kept in metres, so call `setUnitsToMeters` first.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAIBox2DWorld:setGravity(x, y) end

---Sets the metres in one game unit. Box2D works best with moving things of 0.1 to 10 metres.
---@param meters? number # 1 by default
function MOAIBox2DWorld:setUnitsToMeters(meters) end

---Sets the solver's passes in each step. Both are 10 by default. Solver 3 takes two sub-steps for every five velocity passes, and has no position passes.
---@param forVelocity? integer
---@param forPosition? integer
function MOAIBox2DWorld:setIterations(forVelocity, forPosition) end

---Returns whether forces last for only one step.
---@return boolean clears
function MOAIBox2DWorld:getAutoClearForces() end

---With `false`, forces and torques go on acting.
---@param clears? boolean # true by default
function MOAIBox2DWorld:setAutoClearForces(clears) end

---Returns the seconds of rest after which a body sleeps. It needs solver 2.
---@return number seconds
function MOAIBox2DWorld:getTimeToSleep() end

---Sets the seconds of rest after which a body sleeps. The default is 0.5. It needs solver 2.
---@param seconds? number # 0 by default
function MOAIBox2DWorld:setTimeToSleep(seconds) end

---Returns the highest speed that counts as rest.
---@return number tolerance
function MOAIBox2DWorld:getLinearSleepTolerance() end

---Sets the highest speed that counts as rest. The default is a centimetre a second, or five with solver 3.
---@param speed? number # 0 by default
function MOAIBox2DWorld:setLinearSleepTolerance(speed) end

---Returns the most degrees a second that count as rest. It needs solver 2.
---@return number tolerance
function MOAIBox2DWorld:getAngularSleepTolerance() end

---Sets the most degrees a second that count as rest. The default is 2. It needs solver 2.
---@param speed? number # 0 by default
function MOAIBox2DWorld:setAngularSleepTolerance(speed) end

---Sets whether a layer that was given this world draws `DEBUG_DRAW_DEFAULT`, or nothing.
---@param enabled? boolean # false by default
function MOAIBox2DWorld:setDebugDrawEnabled(enabled) end

---Chooses what such a layer draws, as a sum of the `DEBUG_DRAW_` constants.
---@param flags? integer
function MOAIBox2DWorld:setDebugDrawFlags(flags) end

---A rigid body, which a prop can have as its parent. Links to `ATTR_X_LOC`, `ATTR_Y_LOC` and `ATTR_Z_ROT` move it.
---@class MOAIBox2DBody: MOAITransformBase
---@field STATIC integer
---@field KINEMATIC integer
---@field DYNAMIC integer
MOAIBox2DBody = {}

---Adds all that is within a radius of the line between two points. It needs solver 3.
---@param aX number
---@param aY number
---@param bX number
---@param bY number
---@param radius number
---@return MOAIBox2DFixture fixture
function MOAIBox2DBody:addCapsule(aX, aY, bX, bY, radius) end

---Adds a line through `{ x, y, x, y, ... }` that is solid from both sides and smooth at its corners.
---@param coordinates table
---@param closed? boolean # false by default
---@return MOAIBox2DFixture fixture
function MOAIBox2DBody:addChain(coordinates, closed) end

---Adds a disc.
---@param x number
---@param y number
---@param radius number
---@return MOAIBox2DFixture fixture
function MOAIBox2DBody:addCircle(x, y, radius) end

---Adds a line for each four numbers, and returns a list of the fixtures.
---@param coordinates table
---@return table fixtures
function MOAIBox2DBody:addEdges(coordinates) end

---Adds the convex hull of `{ x, y, x, y, ... }`, which has three to eight vertices.
---@param coordinates table
---@return MOAIBox2DFixture fixture
function MOAIBox2DBody:addPolygon(coordinates) end

---Adds a rectangle, turned about its middle. Unlike all other angles, this one is in radians.
---@param xMin number
---@param yMin number
---@param xMax number
---@param yMax number
---@param radians? number # 0 by default
---@return MOAIBox2DFixture fixture
function MOAIBox2DBody:addRect(xMin, yMin, xMax, yMax, radians) end

---Changes the angular velocity at once, by the impulse divided by `getInertia()`, in radians a second.
---@param impulse number
---@param wake? boolean # true by default
function MOAIBox2DBody:applyAngularImpulse(impulse, wake) end

---Applies a force during the next step. The point is in world space: give `getWorldCenter()` to push without turning.
---@param x number
---@param y number
---@param pointX? number # 0 by default
---@param pointY? number # 0 by default
---@param wake? boolean # true by default
function MOAIBox2DBody:applyForce(x, y, pointX, pointY, wake) end

---Applies an impulse at once. The point is in world space, as for `applyForce`.
---@param x number
---@param y number
---@param pointX? number # 0 by default
---@param pointY? number # 0 by default
---@param wake? boolean # true by default
function MOAIBox2DBody:applyLinearImpulse(x, y, pointX, pointY, wake) end

---Applies a torque during the next step.
---@param torque? number # 0 by default
---@param wake? boolean # true by default
function MOAIBox2DBody:applyTorque(torque, wake) end

---Removes the body with its fixtures and joints. In a collision handler, it takes effect when the step ends.
function MOAIBox2DBody:destroy() end

---Returns the angle, which counts whole turns too.
---@return number degrees
function MOAIBox2DBody:getAngle() end

---Returns the angular velocity, in degrees a second.
---@return number speed
function MOAIBox2DBody:getAngularVelocity() end

---Returns the factor by which the world's gravity is multiplied for this body.
---@return number scale
function MOAIBox2DBody:getGravityScale() end

---Returns the inertia about the body's origin, in the units of `applyAngularImpulse`.
---@return number inertia
function MOAIBox2DBody:getInertia() end

---Returns the velocity of the centre of mass.
---@return number x
---@return number y
function MOAIBox2DBody:getLinearVelocity() end

---Returns the centre of mass, in the body's own space.
---@return number x
---@return number y
function MOAIBox2DBody:getLocalCenter() end

---Returns the mass, which is 1 for a dynamic body that has no density.
---@return number kilograms
function MOAIBox2DBody:getMass() end

---Returns where the body's origin is.
---@return number x
---@return number y
function MOAIBox2DBody:getPosition() end

---Returns the centre of mass, in the world.
---@return number x
---@return number y
function MOAIBox2DBody:getWorldCenter() end

---Returns whether the body takes part in the simulation.
---@return boolean active
function MOAIBox2DBody:isActive() end

---Returns false for a body that has come to rest, and for a static one.
---@return boolean awake
function MOAIBox2DBody:isAwake() end

---Returns what `setBullet` set.
---@return boolean bullet
function MOAIBox2DBody:isBullet() end

---Returns what `setFixedRotation` set.
---@return boolean fixed
function MOAIBox2DBody:isFixedRotation() end

---Computes the mass, its centre and the inertia from the fixtures. In a collision handler, it takes effect when the step ends.
function MOAIBox2DBody:resetMassData() end

---An inactive body neither moves nor touches anything. In a collision handler, it takes effect when the step ends.
---@param active? boolean # false by default
function MOAIBox2DBody:setActive(active) end

---Sets the damping of the angular velocity.
---@param damping number
function MOAIBox2DBody:setAngularDamping(damping) end

---Sets the angular velocity, in degrees a second.
---@param speed? number # 0 by default
function MOAIBox2DBody:setAngularVelocity(speed) end

---Wakes the body, or stops it and puts it to sleep.
---@param awake? boolean # true by default
function MOAIBox2DBody:setAwake(awake) end

---A bullet does not pass through other dynamic bodies, however fast it is.
---@param isBullet? boolean # true by default
function MOAIBox2DBody:setBullet(isBullet) end

---Keeps forces from turning the body, and resets its mass. In a collision handler, it takes effect when the step ends.
---@param isFixed? boolean # true by default
function MOAIBox2DBody:setFixedRotation(isFixed) end

---Sets the factor by which the world's gravity is multiplied for this body.
---@param scale number
function MOAIBox2DBody:setGravityScale(scale) end

---Sets the damping of the linear velocity.
---@param damping number
function MOAIBox2DBody:setLinearDamping(damping) end

---Sets the velocity of the centre of mass.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAIBox2DBody:setLinearVelocity(x, y) end

---Sets the mass, the inertia about the origin and the centre of mass. What is left out stays as it is.
---@param mass number
---@param inertia? number
---@param centerX? number
---@param centerY? number
function MOAIBox2DBody:setMassData(mass, inertia, centerX, centerY) end

---Sets the body's position and angle at once.
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param degrees? number # 0 by default
function MOAIBox2DBody:setTransform(x, y, degrees) end

---Makes the body `STATIC`, `KINEMATIC` or `DYNAMIC`.
---@param kind integer
function MOAIBox2DBody:setType(kind) end

---A shape on a body, with a material, a filter and a collision handler.
---@class MOAIBox2DFixture: MOAILuaObject
MOAIBox2DFixture = {}

---Removes the fixture, if it is still there, and resets its body's mass. In a collision handler, it takes effect when the step ends.
function MOAIBox2DFixture:destroy() end

---Returns the body, or nothing once the fixture is destroyed.
---@return MOAIBox2DBody? body
function MOAIBox2DFixture:getBody() end

---Returns what `setFilter` set, or nothing once the fixture is destroyed.
---@return integer? category
---@return integer? mask
---@return integer? group
function MOAIBox2DFixture:getFilter() end

---Moves the body by up to this much, so that this circle or capsule slides along the fixtures that it collides with. Returns how far it went, and the normal of the surface touched that faces most against gravity, or 0, 0. It needs solver 3.
---@param dx number
---@param dy number
---@return number movedX
---@return number movedY
---@return number normalX
---@return number normalY
function MOAIBox2DFixture:moveAndSlide(dx, dy) end

---Sets the collision filter. Two fixtures collide if each one's 16-bit mask has a category of the other. Fixtures in the same group always collide if the group is positive, and never if it is negative.
---@param category integer
---@param mask? integer
---@param group? integer
function MOAIBox2DFixture:setFilter(category, mask, group) end

---Sets the function that is called in these phases of a contact with these categories. It gets the phase, this fixture, the other and a `MOAIBox2DArbiter`.
---@param handler? function
---@param phases? integer
---@param categories? integer
function MOAIBox2DFixture:setCollisionHandler(handler, phases, categories) end

---Sets the density, in kilograms for each square unit. It takes effect at the body's next `resetMassData`.
---@param density number
function MOAIBox2DFixture:setDensity(density) end

---Sets the friction for contacts that start from now on. The default is 0.2.
---@param friction number
function MOAIBox2DFixture:setFriction(friction) end

---Sets the restitution: the fraction of the speed that is kept in a bounce.
---@param restitution number
function MOAIBox2DFixture:setRestitution(restitution) end

---A sensor reports `BEGIN` and `END`, and pushes nothing.
---@param isSensor? boolean # true by default
function MOAIBox2DFixture:setSensor(isSensor) end

---The contact that is passed to a collision handler.
---@class MOAIBox2DArbiter: MOAILuaObject
---@field BEGIN integer
---@field END integer
---@field PRE_SOLVE integer
---@field POST_SOLVE integer
---@field ALL integer
MOAIBox2DArbiter = {}

---Returns the contact normal, along which the fixtures are pushed apart. Both handlers get the same vector, whichever way it points.
---@return number x
---@return number y
function MOAIBox2DArbiter:getContactNormal() end

---Returns how hard the fixtures were pushed apart. It is 0 except in `POST_SOLVE`.
---@return number impulse
function MOAIBox2DArbiter:getNormalImpulse() end

---Returns the impulse of friction. It is 0 except in `POST_SOLVE`.
---@return number impulse
function MOAIBox2DArbiter:getTangentImpulse() end

---With `false` in `PRE_SOLVE`, lets the fixtures pass through each other for this step.
---@param enabled? boolean # false by default
function MOAIBox2DArbiter:setContactEnabled(enabled) end

---A constraint between two bodies, which is destroyed with either.
---@class MOAIBox2DJoint: MOAILuaObject
local MOAIBox2DJoint = {}

---Removes the joint, if it is still there. In a collision handler, it takes effect when the step ends.
function MOAIBox2DJoint:destroy() end

---Returns where in the world the joint holds its first body.
---@return number x
---@return number y
function MOAIBox2DJoint:getAnchorA() end

---Returns where in the world the joint holds its second body.
---@return number x
---@return number y
function MOAIBox2DJoint:getAnchorB() end

---Returns the first body.
---@return MOAIBox2DBody body
function MOAIBox2DJoint:getBodyA() end

---Returns the second body.
---@return MOAIBox2DBody body
function MOAIBox2DJoint:getBodyB() end

---Returns the force on the second body in the last step.
---@return number x
---@return number y
function MOAIBox2DJoint:getReactionForce() end

---Returns the torque on the second body in the last step.
---@return number torque
function MOAIBox2DJoint:getReactionTorque() end

---A joint with a spring.
---@class MOAIBox2DSpringJoint: MOAIBox2DJoint
local MOAIBox2DSpringJoint = {}

---Returns the spring's frequency, in hertz.
---@return number hertz
function MOAIBox2DSpringJoint:getFrequency() end

---Sets the spring's frequency, in hertz.
---@param hertz? number # 0 by default
function MOAIBox2DSpringJoint:setFrequency(hertz) end

---Returns the spring's damping, from 0 for none to 1 for no overshoot.
---@return number ratio
function MOAIBox2DSpringJoint:getDampingRatio() end

---Sets the spring's damping, from 0 for none to 1 for no overshoot.
---@param ratio? number # 0 by default
function MOAIBox2DSpringJoint:setDampingRatio(ratio) end

---A joint with a maximum force and torque.
---@class MOAIBox2DYieldingJoint: MOAIBox2DJoint
local MOAIBox2DYieldingJoint = {}

---Returns the most force that the joint uses.
---@return number force
function MOAIBox2DYieldingJoint:getMaxForce() end

---Sets the most force that the joint uses.
---@param force? number # 0 by default
function MOAIBox2DYieldingJoint:setMaxForce(force) end

---Returns the most torque that the joint uses.
---@return number torque
function MOAIBox2DYieldingJoint:getMaxTorque() end

---Sets the most torque that the joint uses.
---@param torque? number # 0 by default
function MOAIBox2DYieldingJoint:setMaxTorque(torque) end

---A joint with a motor. Speeds are in degrees a second, or in units a second if it is prismatic.
---@class MOAIBox2DPoweredJoint: MOAIBox2DJoint
local MOAIBox2DPoweredJoint = {}

---Returns how fast the joint turns or slides.
---@return number speed
function MOAIBox2DPoweredJoint:getJointSpeed() end

---Returns whether the motor is on.
---@return boolean enabled
function MOAIBox2DPoweredJoint:isMotorEnabled() end

---Turns the motor on or off.
---@param enabled? boolean # true by default
function MOAIBox2DPoweredJoint:setMotorEnabled(enabled) end

---Returns the speed that the motor aims for.
---@return number speed
function MOAIBox2DPoweredJoint:getMotorSpeed() end

---Sets the speed that the motor aims for.
---@param speed? number # 0 by default
function MOAIBox2DPoweredJoint:setMotorSpeed(speed) end

---Sets the motor's speed and its greatest torque or force. It is then on, unless the speed is 0 and `always` is false.
---@param speed? number # 0 by default
---@param maxEffort? number # 0 by default
---@param always? boolean # false by default
function MOAIBox2DPoweredJoint:setMotor(speed, maxEffort, always) end

---A joint with a motor and limits. Those are in degrees, or in units if it is prismatic.
---@class MOAIBox2DLimitedJoint: MOAIBox2DPoweredJoint
local MOAIBox2DLimitedJoint = {}

---Returns whether the limits are on.
---@return boolean enabled
function MOAIBox2DLimitedJoint:isLimitEnabled() end

---Turns the limits on or off.
---@param enabled? boolean # true by default
function MOAIBox2DLimitedJoint:setLimitEnabled(enabled) end

---Returns the least angle or translation.
---@return number limit
function MOAIBox2DLimitedJoint:getLowerLimit() end

---Returns the greatest angle or translation.
---@return number limit
function MOAIBox2DLimitedJoint:getUpperLimit() end

---Sets the least and the greatest angle or translation, and turns the limits on.
---@param lower? number # 0 by default
---@param upper? number # 0 by default
function MOAIBox2DLimitedJoint:setLimit(lower, upper) end

---Keeps two points at a distance, like a rod or a spring.
---@class MOAIBox2DDistanceJoint: MOAIBox2DSpringJoint
MOAIBox2DDistanceJoint = {}

---Returns the length at rest.
---@return number length
function MOAIBox2DDistanceJoint:getLength() end

---Sets the length at rest.
---@param length? number # 0 by default
function MOAIBox2DDistanceJoint:setLength(length) end

---Resists sliding and turning between two bodies.
---@class MOAIBox2DFrictionJoint: MOAIBox2DYieldingJoint
MOAIBox2DFrictionJoint = {}

---Keeps one joint's position plus a ratio times another's the same, in radians and metres.
---@class MOAIBox2DGearJoint: MOAIBox2DJoint
MOAIBox2DGearJoint = {}

---Returns the first joint.
---@return MOAIBox2DJoint joint
function MOAIBox2DGearJoint:getJointA() end

---Returns the second joint.
---@return MOAIBox2DJoint joint
function MOAIBox2DGearJoint:getJointB() end

---Returns how far the first joint moves for each unit that the second moves back.
---@return number ratio
function MOAIBox2DGearJoint:getRatio() end

---Sets how far the first joint moves for each unit that the second moves back.
---@param ratio? number # 0 by default
function MOAIBox2DGearJoint:setRatio(ratio) end

---Drives one body to an offset from another.
---@class MOAIBox2DMotorJoint: MOAIBox2DYieldingJoint
MOAIBox2DMotorJoint = {}

---Returns where the second body should be, in the first one's space.
---@return number x
---@return number y
function MOAIBox2DMotorJoint:getLinearOffset() end

---Sets where the second body should be, in the first one's space.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAIBox2DMotorJoint:setLinearOffset(x, y) end

---Returns how far the second body should be turned from the first.
---@return number degrees
function MOAIBox2DMotorJoint:getAngularOffset() end

---Sets how far the second body should be turned from the first.
---@param degrees? number # 0 by default
function MOAIBox2DMotorJoint:setAngularOffset(degrees) end

---Returns the fraction of the remaining offset that each step tries to correct.
---@return number factor
function MOAIBox2DMotorJoint:getCorrectionFactor() end

---Pulls a point of a body towards a target, as if on a spring.
---@class MOAIBox2DMouseJoint: MOAIBox2DYieldingJoint, MOAIBox2DSpringJoint
MOAIBox2DMouseJoint = {}

---Returns the point in the world that the body is pulled to.
---@return number x
---@return number y
function MOAIBox2DMouseJoint:getTarget() end

---Sets the point in the world that the body is pulled to.
---@param x? number # 0 by default
---@param y? number # 0 by default
function MOAIBox2DMouseJoint:setTarget(x, y) end

---A slider, with limits and a motor.
---@class MOAIBox2DPrismaticJoint: MOAIBox2DLimitedJoint
MOAIBox2DPrismaticJoint = {}

---Returns how far the joint has slid.
---@return number translation
function MOAIBox2DPrismaticJoint:getJointTranslation() end

---Sets the most force that the motor uses.
---@param force? number # 0 by default
function MOAIBox2DPrismaticJoint:setMaxMotorForce(force) end

---Returns the force that the motor used in the last step.
---@return number force
function MOAIBox2DPrismaticJoint:getMotorForce() end

---A rope over two fixed points.
---@class MOAIBox2DPulleyJoint: MOAIBox2DJoint
MOAIBox2DPulleyJoint = {}

---Returns the point that the first body hangs from.
---@return number x
---@return number y
function MOAIBox2DPulleyJoint:getGroundAnchorA() end

---Returns the point that the second body hangs from.
---@return number x
---@return number y
function MOAIBox2DPulleyJoint:getGroundAnchorB() end

---Returns the length that the first side was made with.
---@return number length
function MOAIBox2DPulleyJoint:getLength1() end

---Returns the length that the second side was made with.
---@return number length
function MOAIBox2DPulleyJoint:getLength2() end

---Returns how much the first side lengthens for each unit that the second shortens.
---@return number ratio
function MOAIBox2DPulleyJoint:getRatio() end

---A hinge, with limits and a motor.
---@class MOAIBox2DRevoluteJoint: MOAIBox2DLimitedJoint
MOAIBox2DRevoluteJoint = {}

---Returns the degrees that the joint has turned.
---@return number degrees
function MOAIBox2DRevoluteJoint:getJointAngle() end

---Sets the most torque that the motor uses.
---@param torque? number # 0 by default
function MOAIBox2DRevoluteJoint:setMaxMotorTorque(torque) end

---Returns the torque that the motor used in the last step.
---@return number torque
function MOAIBox2DRevoluteJoint:getMotorTorque() end

---A limit on the distance between two points.
---@class MOAIBox2DRopeJoint: MOAIBox2DJoint
MOAIBox2DRopeJoint = {}

---Returns how far apart the points may get.
---@return number length
function MOAIBox2DRopeJoint:getMaxLength() end

---Sets how far apart the points may get.
---@param length? number # 0 by default
function MOAIBox2DRopeJoint:setMaxLength(length) end

---Returns 2 if the rope is taut, and 0 if it is slack.
---@return integer state
function MOAIBox2DRopeJoint:getLimitState() end

---Makes two bodies move as one.
---@class MOAIBox2DWeldJoint: MOAIBox2DJoint
MOAIBox2DWeldJoint = {}

---An axle on a suspension, with a motor.
---@class MOAIBox2DWheelJoint: MOAIBox2DPoweredJoint
MOAIBox2DWheelJoint = {}

---Returns how far the wheel is along its axis.
---@return number translation
function MOAIBox2DWheelJoint:getJointTranslation() end

---Returns the spring's frequency, in hertz.
---@return number hertz
function MOAIBox2DWheelJoint:getSpringFrequencyHz() end

---Sets the spring's frequency, in hertz.
---@param hertz? number # 0 by default
function MOAIBox2DWheelJoint:setSpringFrequencyHz(hertz) end

---Returns the spring's damping, from 0 for none to 1 for no overshoot.
---@return number ratio
function MOAIBox2DWheelJoint:getSpringDampingRatio() end

---Sets the spring's damping, from 0 for none to 1 for no overshoot.
---@param ratio? number # 0 by default
function MOAIBox2DWheelJoint:setSpringDampingRatio(ratio) end

---Sets the most torque that the motor uses.
---@param torque? number # 0 by default
function MOAIBox2DWheelJoint:setMaxMotorTorque(torque) end

---Returns the torque that the motor used in the last step.
---@return number torque
function MOAIBox2DWheelJoint:getMotorTorque() end

---Returns the most torque that the motor uses.
---@return number torque
function MOAIBox2DWheelJoint:getMaxMotorTorque() end

---Finds a cheap path between two nodes with A*, a little at a time if need be. A grid's nodes are its cell addresses.
---@class MOAIPathFinder: MOAILuaObject
MOAIPathFinder = {}

---@return MOAIPathFinder
function MOAIPathFinder.new() end

---Sets what to search. A grid is put into a new `MOAIGridPathGraph`.
---@param graph? MOAIGrid|MOAIGridPathGraph|MOAIVecPathGraph
function MOAIPathFinder:setGraph(graph) end

---Returns the graph.
---@return MOAIGrid|MOAIGridPathGraph|MOAIVecPathGraph? graph
function MOAIPathFinder:getGraph() end

---Forgets the last path, and begins a search from one node to another.
---@param start integer
---@param goal integer
function MOAIPathFinder:init(start, goal) end

---Visits up to `limit` more nodes, or with 0 as many as it needs. Returns whether the search is unfinished.
---@param limit? integer # 0 by default
---@return boolean unfinished
function MOAIPathFinder:findPath(limit) end

---Returns the number of nodes on the path, both ends included, or 0 if none has been found.
---@return integer size
function MOAIPathFinder:getPathSize() end

---Returns a node of the path, if it is that long.
---@param index integer
---@return integer? node
function MOAIPathFinder:getPathEntry(index) end

---Sets the flags for a grid: `MOAIGridPathGraph.NO_DIAGONALS`, or none.
---@param flags? integer # 0 by default
function MOAIPathFinder:setFlags(flags) end

---Sets the heuristic that estimates the distance left on a grid. An estimate that is too high finds a worse path sooner.
---@param heuristic? integer
function MOAIPathFinder:setHeuristic(heuristic) end

---Sets the weights of the cost so far and of the estimate. With 0 for the estimate, the search spreads evenly.
---@param cost? number # 1 by default
---@param estimate? number # 1 by default
function MOAIPathFinder:setWeight(cost, estimate) end

---Sets what describes the terrain of a grid's tiles.
---@param deck? MOAIPathTerrainDeck
function MOAIPathFinder:setTerrainDeck(deck) end

---Keeps the path to tiles whose terrain mask shares a bit with this one.
---@param mask? integer
function MOAIPathFinder:setTerrainMask(mask) end

---Makes room for the weights of this many numbers of the terrain, all 0.
---@param count integer
function MOAIPathFinder:reserveTerrainWeights(count) end

---Sets what a number of the terrain adds to each unit of a move: its rise times `delta`, and its mean times `penalty`.
---@param index integer
---@param delta number
---@param penalty? number # 0 by default
function MOAIPathFinder:setTerrainWeight(index, delta, penalty) end

---A grid for a path finder to search. Empty and hidden tiles are walls, and paths do not wrap around the edges.
---@class MOAIGridPathGraph: MOAILuaObject
---@field NO_DIAGONALS integer
---@field MANHATTAN_DISTANCE integer
---@field DIAGONAL_DISTANCE integer
---@field EUCLIDEAN_DISTANCE integer
MOAIGridPathGraph = {}

---@return MOAIGridPathGraph
function MOAIGridPathGraph.new() end

---Sets the grid.
---@param grid? MOAIGrid
function MOAIGridPathGraph:setGrid(grid) end

---Points for a path finder to search. A move between two neighbours costs their distance.
---@class MOAIVecPathGraph: MOAILuaObject
MOAIVecPathGraph = {}

---@return MOAIVecPathGraph
function MOAIVecPathGraph.new() end

---Removes all nodes, and makes this many at the origin, with no neighbours.
---@param count integer
function MOAIVecPathGraph:reserveNodes(count) end

---Returns the number of nodes.
---@return integer count
function MOAIVecPathGraph:getNodeCount() end

---Moves a node.
---@param node integer
---@param x? number # 0 by default
---@param y? number # 0 by default
---@param z? number # 0 by default
function MOAIVecPathGraph:setNode(node, x, y, z) end

---Returns where a node is.
---@param node integer
---@return number x
---@return number y
---@return number z
function MOAIVecPathGraph:getNode(node) end

---Connects two nodes in both directions, or disconnects them.
---@param a integer
---@param b integer
---@param joined? boolean # true by default
function MOAIVecPathGraph:setNeighbors(a, b, joined) end

---Returns whether two nodes are joined.
---@param a integer
---@param b integer
---@return boolean joined
function MOAIVecPathGraph:areNeighbors(a, b) end

---For each tile index, a mask that says who may enter and some numbers, such as height, that raise the cost of moves.
---@class MOAIPathTerrainDeck: MOAILuaObject
MOAIPathTerrainDeck = {}

---@return MOAIPathTerrainDeck
function MOAIPathTerrainDeck.new() end

---Resets the deck to this many terrains, each open to all and with `size` numbers that are 0.
---@param count integer
---@param size? integer
function MOAIPathTerrainDeck:reserve(count, size) end

---Sets a terrain's mask.
---@param index integer
---@param mask integer
function MOAIPathTerrainDeck:setMask(index, mask) end

---Returns a terrain's mask.
---@param index integer
---@return integer mask
function MOAIPathTerrainDeck:getMask(index) end

---Sets a terrain's numbers, from the first on.
---@param index integer
---@param ... number
function MOAIPathTerrainDeck:setTerrainVec(index, ...) end

---Returns a terrain's numbers.
---@param index integer
---@return number ...
function MOAIPathTerrainDeck:getTerrainVec(index) end

---The files that all of the runtime sees, `require` and `io` included. A name in the wrong case, or with backslashes, is found with a warning. The paths of folders end in a slash.
---@class MOAIFileSystem
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIFileSystem = {}

---Returns whether there is a file of this name.
---@param path? string
---@return boolean exists
function MOAIFileSystem.checkFileExists(path) end

---Returns whether there is a folder of this name.
---@param path? string
---@return boolean exists
function MOAIFileSystem.checkPathExists(path) end

---Returns the sorted names of the files in a folder, by default the working one, if it exists.
---@param path? string
---@return table? names
function MOAIFileSystem.listFiles(path) end

---Returns the sorted names of the folders in a folder, by default the working one, if it exists.
---@param path? string
---@return table? names
function MOAIFileSystem.listDirectories(path) end

---Returns the bytes of a file.
---@param path string
---@return string contents
function MOAIFileSystem.loadFile(path) end

---Replaces a file in one go, and makes the folders that lead to it.
---@param path string
---@param contents string
function MOAIFileSystem.saveFile(path, contents) end

---Makes a folder, and those that lead to it.
---@param path string
function MOAIFileSystem.affirmPath(path) end

---Copies a file, or a folder with all that is in it.
---@param from string
---@param to string
---@return boolean copied
function MOAIFileSystem.copy(from, to) end

---Renames or moves a file or a folder.
---@param from string
---@param to string
---@return boolean renamed
function MOAIFileSystem.rename(from, to) end

---Deletes a file. Returns false if there is none.
---@param path string
---@return boolean deleted
function MOAIFileSystem.deleteFile(path) end

---Deletes a folder, if it is empty or `recursive` is true. Returns whether there is now no such folder.
---@param path string
---@param recursive? boolean # false by default
---@return boolean gone
function MOAIFileSystem.deleteDirectory(path, recursive) end

---Shows a zip archive as a folder that can only be read. With no archive, removes the one mounted there.
---@param path? string
---@param archive? string
---@return boolean mounted
function MOAIFileSystem.mountVirtualDirectory(path, archive) end

---Returns the working folder.
---@return string path
function MOAIFileSystem.getWorkingDirectory() end

---Changes the working folder, which may be inside a mounted archive.
---@param path string
---@return boolean changed
function MOAIFileSystem.setWorkingDirectory(path) end

---Returns a file's absolute path. It need not exist.
---@param path? string
---@return string path
function MOAIFileSystem.getAbsoluteFilePath(path) end

---Returns a folder's absolute path. It need not exist.
---@param path? string
---@return string path
function MOAIFileSystem.getAbsoluteDirectoryPath(path) end

---Returns a path relative to the working folder.
---@param path? string
---@return string path
function MOAIFileSystem.getRelativePath(path) end

---Bytes in memory. Each conversion returns its result if it is given a string, and changes the buffer if it is called as a method. Window bits are as in zlib: negative for raw deflate, up to 15 for a zlib header, and 16 more for gzip.
---@class MOAIDataBuffer: MOAILuaObject
---@field NO_INFLATE integer
---@field FORCE_INFLATE integer
---@field INFLATE_ON_EXT integer
MOAIDataBuffer = {}

---@return MOAIDataBuffer
function MOAIDataBuffer.new() end

---Returns the number of bytes.
---@return integer size
function MOAIDataBuffer:getSize() end

---Returns the bytes.
---@return string bytes
function MOAIDataBuffer:getString() end

---Replaces the bytes.
---@param bytes string
function MOAIDataBuffer:setString(bytes) end

---Empties the buffer.
function MOAIDataBuffer:clear() end

---Reads a file. `INFLATE_ON_EXT` inflates one named `.gz` or `.zip`. If it fails, the buffer stays as it was.
---@param path string
---@param inflation? integer
---@param windowBits? integer # -15 by default
---@return boolean loaded
function MOAIDataBuffer:load(path, inflation, windowBits) end

---Replaces a file in one go, and makes the folders that lead to it.
---@param path string
---@return boolean saved
function MOAIDataBuffer:save(path) end

---Reads and inflates on a worker thread. In a later step the callback gets the buffer, even after a failure.
---@param path string
---@param queue MOAITaskQueue
---@param callback? function
---@param inflation? integer
---@param inflateAsync? boolean
---@param windowBits? integer # -15 by default
---@return MOAIDataIOTask task
function MOAIDataBuffer:loadAsync(path, queue, callback, inflation, inflateAsync, windowBits) end

---Saves the bytes as they are now, on a worker thread. In a later step the callback gets the buffer.
---@param path string
---@param queue MOAITaskQueue
---@param callback? function
---@return MOAIDataIOTask task
function MOAIDataBuffer:saveAsync(path, queue, callback) end

---Encodes as base64. A buffer takes `input` in place of its own bytes.
---@param data MOAIDataBuffer|string
---@param input? string
---@return string? text
function MOAIDataBuffer.base64Encode(data, input) end

---Decodes base64, which may have line breaks. A buffer takes `input` in place of its own bytes.
---@param data MOAIDataBuffer|string
---@param input? string
---@return string? bytes
function MOAIDataBuffer.base64Decode(data, input) end

---Encodes as hexadecimal digits. A buffer takes `input` in place of its own bytes.
---@param data MOAIDataBuffer|string
---@param input? string
---@return string? text
function MOAIDataBuffer.hexEncode(data, input) end

---Decodes hexadecimal digits. A buffer takes `input` in place of its own bytes.
---@param data MOAIDataBuffer|string
---@param input? string
---@return string? bytes
function MOAIDataBuffer.hexDecode(data, input) end

---Compresses, at a level from 0 to 9.
---@param data MOAIDataBuffer|string
---@param level? integer # 9 by default
---@param windowBits? integer # -15 by default
---@return string? bytes
function MOAIDataBuffer.deflate(data, level, windowBits) end

---Decompresses, to at most 256 MiB. Gzip is recognised whatever the window bits say.
---@param data MOAIDataBuffer|string
---@param windowBits? integer # -15 by default
---@return string? bytes
function MOAIDataBuffer.inflate(data, windowBits) end

---Returns a C header that defines the bytes as the array `name`.
---@param data MOAIDataBuffer|string
---@param name string
---@param columns? integer # 12 by default
---@return string source
function MOAIDataBuffer.toCppHeader(data, name, columns) end

---Runs the tasks that it is given one after another, on one of the runtime's worker threads. Under `--frames`, each ends in the step after it began.
---@class MOAITaskQueue: MOAILuaObject
MOAITaskQueue = {}

---@return MOAITaskQueue
function MOAITaskQueue.new() end

---A task queue, by the name that most games use.
---@class MOAITaskThread: MOAITaskQueue
MOAITaskThread = {}

---@return MOAITaskThread
function MOAITaskThread.new() end

---A load or a save that a `MOAIDataBuffer` has begun. It goes on whether or not the script keeps it.
---@class MOAIDataIOTask: MOAILuaObject
MOAIDataIOTask = {}

---@return MOAIDataIOTask
function MOAIDataIOTask.new() end

---Bytes with a cursor. Numbers are little-endian. Reading them returns each, or nil past the end, and then the number of bytes read; writing returns the number of bytes written.
---@class MOAIStream: MOAILuaObject
---@field SEEK_SET integer
---@field SEEK_CUR integer
---@field SEEK_END integer
local MOAIStream = {}

---Writes what is left to write, and closes the stream.
function MOAIStream:close() end

---Writes any buffered bytes.
function MOAIStream:flush() end

---Returns the cursor, from 0, if the stream is open.
---@return number? cursor
function MOAIStream:getCursor() end

---Returns the length, if the stream is open. That of a `MOAIStreamReader` is how far it has read.
---@return number? length
function MOAIStream:getLength() end

---Moves the cursor, unless that would take it outside the stream.
---@param offset? number # 0 by default
---@param origin? integer
function MOAIStream:seek(offset, origin) end

---Reads up to `size` bytes, or all that are left. At the end it returns nil and 0.
---@param size? number
---@return string? bytes
---@return integer size
function MOAIStream:read(size) end

---Writes a string, or its first `size` bytes.
---@param bytes string
---@param size? number
---@return integer size
function MOAIStream:write(bytes, size) end

---Copies `size` bytes, or all that are left, from another stream.
---@param source MOAIStream
---@param size? number
---@return integer size
function MOAIStream:writeStream(source, size) end

---Reads numbers of the types in a list such as `"s8,s16,s32,u8,u16,u32,f,d"`.
---@param format string
---@return any ...
function MOAIStream:readFormat(format) end

---Writes numbers of the types in a list such as `"s8,s16,s32,u8,u16,u32,f,d"`.
---@param format string
---@param ... any
---@return integer size
function MOAIStream:writeFormat(format, ...) end

---Reads signed bytes.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:read8(count) end

---Reads signed 16-bit integers.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:read16(count) end

---Reads signed 32-bit integers.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:read32(count) end

---Reads unsigned bytes.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:readU8(count) end

---Reads unsigned 16-bit integers.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:readU16(count) end

---Reads unsigned 32-bit integers.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:readU32(count) end

---Reads 32-bit floats.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:readFloat(count) end

---Reads 64-bit floats.
---@param count? integer # 1 by default
---@return any ...
function MOAIStream:readDouble(count) end

---Writes signed bytes.
---@param ... any
---@return integer size
function MOAIStream:write8(...) end

---Writes signed 16-bit integers.
---@param ... any
---@return integer size
function MOAIStream:write16(...) end

---Writes signed 32-bit integers.
---@param ... any
---@return integer size
function MOAIStream:write32(...) end

---Writes unsigned bytes.
---@param ... any
---@return integer size
function MOAIStream:writeU8(...) end

---Writes unsigned 16-bit integers.
---@param ... any
---@return integer size
function MOAIStream:writeU16(...) end

---Writes unsigned 32-bit integers.
---@param ... any
---@return integer size
function MOAIStream:writeU32(...) end

---Writes 32-bit floats.
---@param ... any
---@return integer size
function MOAIStream:writeFloat(...) end

---Writes 64-bit floats.
---@param ... any
---@return integer size
function MOAIStream:writeDouble(...) end

---A stream in memory, which grows to at most 256 MiB.
---@class MOAIMemStream: MOAIStream
---@field DEFAULT_CHUNK_SIZE integer
MOAIMemStream = {}

---@return MOAIMemStream
function MOAIMemStream.new() end

---Opens the stream, empty. It needs no hints about its size.
---@param reserve? integer
---@param chunkSize? integer
---@return boolean opened
function MOAIMemStream:open(reserve, chunkSize) end

---Closes the stream, and frees its bytes.
function MOAIMemStream:close() end

---Returns all the bytes, if there are any, and leaves the cursor where it is.
---@return string? bytes
function MOAIMemStream:getString() end

---A stream over the bytes of a `MOAIDataBuffer`.
---@class MOAIDataBufferStream: MOAIStream
MOAIDataBufferStream = {}

---@return MOAIDataBufferStream
function MOAIDataBufferStream.new() end

---Opens the stream at the start of a buffer. Writing beyond the end makes the buffer longer.
---@param buffer MOAIDataBuffer
---@return boolean opened
function MOAIDataBufferStream:open(buffer) end

---A stream over a file. One in a mounted archive can only be read.
---@class MOAIFileStream: MOAIStream
---@field APPEND integer
---@field READ integer
---@field READ_WRITE integer
---@field READ_WRITE_AFFIRM integer
---@field READ_WRITE_NEW integer
---@field WRITE integer
MOAIFileStream = {}

---@return MOAIFileStream
function MOAIFileStream.new() end

---Opens a file. `READ` and `READ_WRITE` need it to exist, and only `READ_WRITE_NEW` empties it.
---@param path string
---@param mode? integer
---@return boolean opened
function MOAIFileStream:open(path, mode) end

---Decodes another stream, from its cursor on. It reads ahead in that stream.
---@class MOAIStreamReader: MOAIStream
---@field DEFAULT_WBITS integer
MOAIStreamReader = {}

---@return MOAIStreamReader
function MOAIStreamReader.new() end

---Begins to decode base64.
---@param source MOAIStream
---@return boolean opened
function MOAIStreamReader:openBase64(source) end

---Begins to decompress. The window bits are as for `MOAIDataBuffer`.
---@param source MOAIStream
---@param windowBits? integer # -15 by default
---@return boolean opened
function MOAIStreamReader:openDeflate(source, windowBits) end

---Encodes into another stream. The last bytes are written by `close`.
---@class MOAIStreamWriter: MOAIStream
---@field DEFAULT_LEVEL integer
---@field DEFAULT_WBITS integer
MOAIStreamWriter = {}

---@return MOAIStreamWriter
function MOAIStreamWriter.new() end

---Begins to encode as base64.
---@param target MOAIStream
---@return boolean opened
function MOAIStreamWriter:openBase64(target) end

---Begins to compress. The level and the window bits are as for `MOAIDataBuffer`.
---@param target MOAIStream
---@param level? integer # 9 by default
---@param windowBits? integer # -15 by default
---@return boolean opened
function MOAIStreamWriter:openDeflate(target, level, windowBits) end

---A stream that hashes what is written to it, and passes it on to the stream `copy` if it was opened with one. The hash can be read at any time.
---@class MOAIHashWriter: MOAIStream
MOAIHashWriter = {}

---@return MOAIHashWriter
function MOAIHashWriter.new() end

---Begins an Adler-32 checksum.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openAdler32(copy) end

---Begins a CRC-32 checksum.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openCRC32(copy) end

---Begins the same checksum as `openCRC32`.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openCRC32b(copy) end

---Begins an MD5 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openMD5(copy) end

---Begins a SHA-1 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openSHA1(copy) end

---Begins a SHA-224 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openSHA224(copy) end

---Begins a SHA-256 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openSHA256(copy) end

---Begins a SHA-384 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openSHA384(copy) end

---Begins a SHA-512 digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openSHA512(copy) end

---Begins a Whirlpool digest.
---@param copy? MOAIStream
---@return boolean opened
function MOAIHashWriter:openWhirlpool(copy) end

---Makes the digest an HMAC. Call it after opening, and before writing.
---@param key string
function MOAIHashWriter:setHMACKey(key) end

---Returns a checksum as a number. A digest gives 0.
---@return integer? checksum
function MOAIHashWriter:getChecksum() end

---Returns the hash's bytes.
---@return string? bytes
function MOAIHashWriter:getHash() end

---Returns the hash in base64.
---@return string? text
function MOAIHashWriter:getHashBase64() end

---Returns the hash in lower-case hexadecimal digits.
---@return string? text
function MOAIHashWriter:getHashHex() end

---JSON to tables and back. The field `JSON_NULL` stands for null.
---@class MOAIJsonParser
---@field JSON_INDENT integer
---@field JSON_COMPACT integer
---@field JSON_ENSURE_ASCII integer
---@field JSON_SORT_KEYS integer
---@field JSON_PRESERVE_ORDER integer
---@field JSON_ENCODE_ANY integer
---@field JSON_NULL userdata
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIJsonParser = {}

---Returns the array or object that the text begins with, or nothing if it is malformed.
---@param text string
---@return any value
function MOAIJsonParser.decode(text) end

---Encodes a list as an array, with null in its holes, and any other table as an object, with numbered keys as strings. Warns of what JSON cannot hold, such as a list's named fields. Fields that are functions are left out.
---@param value any
---@param flags? integer # 0 by default
---@return string text
function MOAIJsonParser.encode(value, flags) end

---XML to tables. An element has its name as `type`, and, where there are any, `attributes` by name, `children` as a list for each name, and the text that it begins with as `value`.
---@class MOAIXmlParser
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIXmlParser = {}

---Returns a file's root element, or nothing if it is malformed.
---@param path string
---@return table root
function MOAIXmlParser.parseFile(path) end

---Returns a text's root element, or nothing if it is malformed.
---@param text string
---@return table root
function MOAIXmlParser.parseString(text) end

---Saves tables and objects as Lua source, which returns copies of them when it is run. Sharing and cycles are kept; functions and metatables are not. An object keeps its class and its fields, and transforms, props, tile decks, textures, grids and fonts keep their main settings too.
---@class MOAISerializer: MOAILuaObject
MOAISerializer = {}

---@return MOAISerializer
function MOAISerializer.new() end

---Adds a value to those that the source will return. It is read when the source is made.
---@param value table|MOAILuaObject
function MOAISerializer:serialize(value) end

---Returns the source.
---@return string source
function MOAISerializer:exportToString() end

---Saves the source, replacing the file in one go.
---@param path string
function MOAISerializer:exportToFile(path) end

---Returns the source for one value.
---@param value table|MOAILuaObject
---@return string source
function MOAISerializer.serializeToString(value) end

---Saves the source for one value, replacing the file in one go.
---@param path string
---@param value table|MOAILuaObject
function MOAISerializer.serializeToFile(path, value) end

---What the source from a `MOAISerializer` calls to make its objects. Games need only run that source.
---@class MOAIDeserializer: MOAILuaObject
MOAIDeserializer = {}

---@return MOAIDeserializer
function MOAIDeserializer.new() end

---Notes the number by which other objects' settings refer to an object, and returns the object.
---@param object MOAILuaObject
---@param number? integer # 0 by default
---@return any object
function MOAIDeserializer:registerObjectID(object, number) end

---Gives an object its fields and its saved settings. A singleton class has none.
---@param object table|MOAILuaObject
---@param members? table
---@param settings table
function MOAIDeserializer:initObject(object, members, settings) end

---Random numbers that are separate from `math.random`, and the same for a seed on every machine.
---@class MOAIMath
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIMath = {}

---Returns a number from 0 to 1, from 0 to `first`, or from `first` to `second`. It need not be whole.
---@param first? number
---@param second? number
---@return number number
function MOAIMath.randSFMT(first, second) end

---Starts the sequence that belongs to a seed.
---@param seed? integer # 0 by default
function MOAIMath.seedSFMT(seed) end

---One HTTP request at a time, on the client of `moai.http`. Certificates are verified. A task goes on whether or not the script keeps it. If there is no reply, the reason is logged and the response code is 0.
---@class MOAIHttpTask: MOAILuaObject
---@field HTTP_GET integer
---@field HTTP_HEAD integer
---@field HTTP_POST integer
---@field HTTP_PUT integer
---@field HTTP_DELETE integer
MOAIHttpTask = {}

---@return MOAIHttpTask
function MOAIHttpTask.new() end

---Returns the share of the body that has come, from 0 to 1. It stays 0 while the size is unknown.
---@return number progress
function MOAIHttpTask:getProgress() end

---Returns the status of the reply, such as 200.
---@return integer code
function MOAIHttpTask:getResponseCode() end

---Returns a header of the reply, whatever the case of its name. Repeated headers are joined with commas.
---@param name string
---@return string? value
function MOAIHttpTask:getResponseHeader(name) end

---Returns the size of the reply's body in bytes.
---@return number size
function MOAIHttpTask:getSize() end

---Returns the reply's body, unless it is empty.
---@return string? body
function MOAIHttpTask:getString() end

---Sends a GET request. With `blocking`, the whole game waits for the reply.
---@param url string
---@param userAgent? string
---@param verbose? boolean # false by default
---@param blocking? boolean # false by default
function MOAIHttpTask:httpGet(url, userAgent, verbose, blocking) end

---Sends a POST request. With `blocking`, the whole game waits for the reply.
---@param url string
---@param body? MOAIDataBuffer|string
---@param userAgent? string
---@param verbose? boolean # false by default
---@param blocking? boolean # false by default
function MOAIHttpTask:httpPost(url, body, userAgent, verbose, blocking) end

---Returns whether a request is under way.
---@return boolean isBusy
function MOAIHttpTask:isBusy() end

---Returns the reply's body as `MOAIXmlParser.parseString` does, unless it is empty.
---@return table? root
function MOAIHttpTask:parseXml() end

---Sends the request. The callback runs at the start of a later step.
function MOAIHttpTask:performAsync() end

---Sends the request, and holds up the whole game until the callback has run. A browser cannot do this.
function MOAIHttpTask:performSync() end

---Sets the body of a POST, PUT or DELETE. It is sent as a form unless a header gives another type.
---@param body? MOAIDataBuffer|string
function MOAIHttpTask:setBody(body) end

---Sets the function that is called with the task and the response code when a request ends.
---@param callback? function
function MOAIHttpTask:setCallback(callback) end

---Sets the file that gets the cookies after each reply, in curl's format. A browser keeps cookies by itself.
---@param path string
function MOAIHttpTask:setCookieDst(path) end

---Sets the file that has the cookies to send. It need not exist.
---@param path string
function MOAIHttpTask:setCookieSrc(path) end

---Sets whether the body of a reply with a status of 400 or more is dropped, as it is at first.
---@param fails? boolean # false by default
function MOAIHttpTask:setFailOnError(fails) end

---Sets whether redirects are followed. At first they are not.
---@param follows? boolean # false by default
function MOAIHttpTask:setFollowRedirects(follows) end

---Sets a header of the request. An empty value removes it.
---@param name string
---@param value? string
function MOAIHttpTask:setHeader(name, value) end

---Has the reply's body written to a stream when it is complete, and not kept in the task.
---@param stream? MOAIStream
function MOAIHttpTask:setStream(stream) end

---Sets how many seconds a request may take. It is 15 at first, and 0 allows a day.
---@param seconds number
function MOAIHttpTask:setTimeout(seconds) end

---Sets the URL. One with no scheme gets `http://`.
---@param url string
function MOAIHttpTask:setUrl(url) end

---Sets the `User-Agent` header, or with nil restores the runtime's own.
---@param userAgent? string
function MOAIHttpTask:setUserAgent(userAgent) end

---Sets the method, to one of the `HTTP_` constants.
---@param verb integer
function MOAIHttpTask:setVerb(verb) end

---Sets whether each reply's status and size are logged. Headers and URLs never are, since they may hold secrets.
---@param verbose? boolean # false by default
function MOAIHttpTask:setVerbose(verbose) end

---Its field `device` is the `MOAIInputDevice`, and `configuration` names the host.
---@class MOAIInputMgr
---@field device MOAIInputDevice
---@field configuration string
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIInputMgr = {}

---Has the sensors as its fields: `keyboard`, `pointer`, `mouseLeft`, `mouseMiddle`, `mouseRight` and `wheel`. A game may add `touch` and `joystick`.
---@class MOAIInputDevice: MOAILuaObject
---@field keyboard MOAIKeyboardSensor
---@field pointer MOAIPointerSensor
---@field mouseLeft MOAIButtonSensor
---@field mouseMiddle MOAIButtonSensor
---@field mouseRight MOAIButtonSensor
---@field wheel MOAIWheelSensor
---@field touch MOAITouchSensor?
---@field joystick MOAIJoystickSensor?
MOAIInputDevice = {}

---Returns a name for people to read. It is also a method.
---@param device MOAIInputDevice
---@return string name
function MOAIInputDevice.getExtendedName(device) end

---The keyboard. A key's code is that of its character without Shift, or else its SDL scancode plus 256: right, left, down and up are 335 to 338. A string asks about each of its characters, and gets as many results.
---@class MOAIKeyboardSensor: MOAILuaObject
---@field SHIFT integer
---@field CONTROL integer
---@field ALT integer
MOAIKeyboardSensor = {}

---Returns whether a key went down in this step.
---@param keys integer|string
---@return boolean ...
function MOAIKeyboardSensor:keyDown(keys) end

---Returns whether a key went up in this step.
---@param keys integer|string
---@return boolean ...
function MOAIKeyboardSensor:keyUp(keys) end

---Returns whether a key is held.
---@param keys integer|string
---@return boolean ...
function MOAIKeyboardSensor:keyIsDown(keys) end

---Returns whether a key is not held.
---@param keys integer|string
---@return boolean ...
function MOAIKeyboardSensor:keyIsUp(keys) end

---Sets the function that gets a key's code and whether it went down. A held key does not repeat.
---@param callback? function
function MOAIKeyboardSensor:setCallback(callback) end

---Like `setCallback`, but both keys of a pair, such as Shift, have the code of `MOAIKeyCode`.
---@param callback? function
function MOAIKeyboardSensor:setKeyCallback(callback) end

---Sets the function that gets each character that is typed, as a string.
---@param callback? function
function MOAIKeyboardSensor:setCharCallback(callback) end

---The mouse's position, in window units from the upper left.
---@class MOAIPointerSensor: MOAILuaObject
MOAIPointerSensor = {}

---Returns the position.
---@return integer x
---@return integer y
function MOAIPointerSensor:getLoc() end

---Sets the function that gets each new x and y.
---@param callback? function
function MOAIPointerSensor:setCallback(callback) end

---A mouse button.
---@class MOAIButtonSensor: MOAILuaObject
MOAIButtonSensor = {}

---Returns whether it went down in this step.
---@return boolean pressed
function MOAIButtonSensor:down() end

---Returns whether it went up in this step.
---@return boolean released
function MOAIButtonSensor:up() end

---Returns whether it is held.
---@return boolean held
function MOAIButtonSensor:isDown() end

---Returns whether it is not held.
---@return boolean free
function MOAIButtonSensor:isUp() end

---Sets the function that gets whether it went down.
---@param callback? function
function MOAIButtonSensor:setCallback(callback) end

---The mouse wheel, in notches. Away from the user is positive.
---@class MOAIWheelSensor: MOAILuaObject
MOAIWheelSensor = {}

---Returns how far it has turned in this step.
---@return number notches
function MOAIWheelSensor:getDelta() end

---Returns how far it has turned in total.
---@return number notches
function MOAIWheelSensor:getValue() end

---Sets the function that gets each turn.
---@param callback? function
function MOAIWheelSensor:setCallback(callback) end

---A stick. The device has none until a game sets `MOAIInputMgr.device.joystick = MOAIJoystickSensor.new()`. It follows the left stick of any gamepad or of the touch overlay, with y down.
---@class MOAIJoystickSensor: MOAILuaObject
MOAIJoystickSensor = {}

---@return MOAIJoystickSensor
function MOAIJoystickSensor.new() end

---Returns the stick's position on each axis, from -1 to 1.
---@return number x
---@return number y
function MOAIJoystickSensor:getVector() end

---Sets the function that gets each new x and y.
---@param callback? function
function MOAIJoystickSensor:setCallback(callback) end

---Moai 1.6's names for the codes that `MOAIKeyboardSensor` takes and gives.
---@class MOAIKeyCode
---@field BACKSPACE integer
---@field TAB integer
---@field RETURN integer
---@field ESCAPE integer
---@field SPACE integer
---@field DELETE integer
---@field SHIFT integer
---@field CONTROL integer
---@field ALT integer
---@field GUI integer
---@field APPLICATION integer
---@field CAPS_LOCK integer
---@field PRINT_SCREEN integer
---@field SCROLL_LOCK integer
---@field PAUSE integer
---@field INSERT integer
---@field HOME integer
---@field PAGE_UP integer
---@field END integer
---@field PAGE_DOWN integer
---@field RIGHT integer
---@field LEFT integer
---@field DOWN integer
---@field UP integer
---@field NUM_LOCK integer
---@field NUM_DIVIDE integer
---@field NUM_MULTIPLY integer
---@field NUM_MINUS integer
---@field NUM_PLUS integer
---@field NUM_DECIMAL integer
---@field NUM_0 integer
---@field NUM_1 integer
---@field NUM_2 integer
---@field NUM_3 integer
---@field NUM_4 integer
---@field NUM_5 integer
---@field NUM_6 integer
---@field NUM_7 integer
---@field NUM_8 integer
---@field NUM_9 integer
---@field F1 integer
---@field F2 integer
---@field F3 integer
---@field F4 integer
---@field F5 integer
---@field F6 integer
---@field F7 integer
---@field F8 integer
---@field F9 integer
---@field F10 integer
---@field F11 integer
---@field F12 integer
---@field DIGIT_0 integer
---@field DIGIT_1 integer
---@field DIGIT_2 integer
---@field DIGIT_3 integer
---@field DIGIT_4 integer
---@field DIGIT_5 integer
---@field DIGIT_6 integer
---@field DIGIT_7 integer
---@field DIGIT_8 integer
---@field DIGIT_9 integer
---@field A integer
---@field B integer
---@field C integer
---@field D integer
---@field E integer
---@field F integer
---@field G integer
---@field H integer
---@field I integer
---@field J integer
---@field K integer
---@field L integer
---@field M integer
---@field N integer
---@field O integer
---@field P integer
---@field Q integer
---@field R integer
---@field S integer
---@field T integer
---@field U integer
---@field V integer
---@field W integer
---@field X integer
---@field Y integer
---@field Z integer
---@field OEM_1 integer
---@field OEM_2 integer
---@field OEM_3 integer
---@field OEM_4 integer
---@field OEM_5 integer
---@field OEM_6 integer
---@field OEM_7 integer
---@field OEM_PLUS integer
---@field OEM_COMMA integer
---@field OEM_MINUS integer
---@field OEM_PERIOD integer
---@field OEM_102 integer
---@field getClassName fun(): string
---@field extend fun(name: string, extender?: function)
---@field [any] any
MOAIKeyCode = {}

---A touch screen. The device has none until a game sets `MOAIInputMgr.device.touch = MOAITouchSensor.new()`. Each finger gets the lowest free number from 0 to 15; where that is left out, the oldest touch is meant.
---@class MOAITouchSensor: MOAILuaObject
---@field TOUCH_DOWN integer
---@field TOUCH_MOVE integer
---@field TOUCH_UP integer
---@field TOUCH_CANCEL integer
MOAITouchSensor = {}

---@return MOAITouchSensor
function MOAITouchSensor.new() end

---Returns whether a touch began in this step.
---@param number? integer
---@return boolean? began
function MOAITouchSensor:down(number) end

---Returns whether a touch ended in this step.
---@param number? integer
---@return boolean? ended
function MOAITouchSensor:up(number) end

---Returns whether a finger is on the screen.
---@param number? integer
---@return boolean? held
function MOAITouchSensor:isDown(number) end

---Returns whether there are touches, counting those that ended in this step.
---@return boolean any
function MOAITouchSensor:hasTouches() end

---Returns the number of each touch, oldest first.
---@return integer ...
function MOAITouchSensor:getActiveTouches() end

---Returns where a touch is or last was, in window units, and its tap count.
---@param number? integer # 0 by default
---@return number? x
---@return number? y
---@return integer? taps
function MOAITouchSensor:getTouch(number) end

---Sets the function that gets a `TOUCH_` constant, the touch's number, its x and y, and its tap count.
---@param callback? function
function MOAITouchSensor:setCallback(callback) end

---Sets whether the callback is told of `TOUCH_CANCEL`, which ends all touches and comes with nothing else.
---@param accepts boolean
function MOAITouchSensor:setAcceptCancel(accepts) end

---Sets how near, along each axis, a tap must be to the last one to increase the tap count. The default is 50.
---@param margin number
function MOAITouchSensor:setTapMargin(margin) end

---Sets how soon after the last tap, in seconds, a tap must come to increase the tap count. The default is 0.6.
---@param seconds number
function MOAITouchSensor:setTapTime(seconds) end

MOAIThread = MOAICoroutine

MOAILayerBridge2D = MOAILayerBridge

MOAIGraphicsProp = MOAIProp

MOAIPinTransform = MOAILayerBridge

MOAIDynamicGlyphCache = MOAIGlyphCache

MOAIGfxMgr = MOAIGfxDevice
