-- `hs.styledtext`, as far as an attribute's value needs it: userdata that holds a string.

local skin = require("sim.skin")

local StyledText = skin.class("hs.styledtext")

skin.methods(StyledText)("getString", "", function(text)
  return text
end)

function StyledText:__len()
  return #self:getString()
end

function StyledText:__tostring()
  return skin.describe(self, self:getString():sub(1, 20))
end

return {
  new = skin.strict("string table?", function(text)
    return skin.new(StyledText, skin.repair(text))
  end),
}
