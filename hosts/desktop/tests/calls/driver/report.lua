-- Writes each call down before it is made, so that the last lines name the one that has failed.
local values = require "values"

local report = {}

local log, count = io.stdout, 0

function report.note(line) log:write(line, "\n") end

function report.call(declared, arguments, argumentCount, isHot)
  local shown = {}
  for position = 1, argumentCount do shown[position] = values.show(arguments[position]) end
  report.note(("%s(%s)%s"):format(declared.label, table.concat(shown, ", "), isHot and " in a hot loop" or ""))
  count, declared.isCalled = count + 1, true
end

function report.outcome(declared, isAccepted) declared.isAccepted = declared.isAccepted or isAccepted end

function report.fail(problem)
  report.note(problem)
  os.exit(1)
end

function report.finish(functions)
  report.note ""
  for _, declared in ipairs(functions) do
    report.note(("= %s %s"):format(declared.isAccepted and "accepted" or declared.isCalled and "called" or "missed",
      declared.label))
  end
  report.note("= calls " .. count)
end

return report
