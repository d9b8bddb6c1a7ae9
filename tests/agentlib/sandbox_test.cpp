// The Lua sandbox by itself: what scripts mean, and what they are charged.

#include <gmock/gmock.h>

#include <clocale>
#include <cmath>

#include "agentlib/script/power.h"
#include "base/archive.h"
#include "base/random.h"
#include "tests/support/greedy_scripts.h"
#include "tests/support/lone_script.h"

namespace throng::tests {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

void expect_results(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [body, result] : cases) {
    EXPECT_EQ(LoneScript(body).finish(), result) << body;
  }
}

TEST(Sandbox, KeepsTheMeaningOfLuasSyntax) {
  expect_results({
      {"local a, b = 2, 3 return {-a ^ 2, a ^ b ^ 2, 2 ^ -1, a * b % 4, 7 % b * 2, -7 % b}",
       "[-4, 512, 0.5, 2, 2, 2]"},
      {"local a = 5.5 return {a % 2, a % -2, '7' % 4, '2' ^ '3', math.type(7 % 4)}",
       R"([1.5, -0.5, 3, 8, "integer"])"},
      {"local a, b = 'x', 'y' return {a .. b == 'xy', a < b, a == b == false, 1 .. 2 .. a}",
       R"([true, true, true, "12x"])"},
      {"local t = {}\n(function() t[1] = 1 end)() return t", "[1]"},
      {"local a, b = 1, 2 local c = a % 2\n(type)(c) return c + b", "3"},
      {"local function f(...) return select('#', ...), ... end return {f(nil, 2)}",
       "{1 = 2, 3 = 2}"},
      {"local function f() return 1, 2 end local function g() return 0, f() end "
       "return {(f()), #{f(), f()}, #{f(),}, g()}",
       "[1, 3, 2, 0, 1, 2]"},
      {"local function f() end local a return a == f()", "true"},
      {"local n = 0 for i = 1, 5 do if i % 2 == 0 then goto continue end local j = i "
       "n = n + j ::continue:: ; end return n",
       "9"},
      {"local n = 0 ::again:: n = n + 1 if n < 9 then goto again end return n;", "9"},
      {"local n <const>, m = 3, 0 repeat local k = m + 1 m = k until k >= n return m", "3"},
      {"local t = {f = function(own, x) return x end} function t.g(x) return x[1] end "
       "function t:h() return self:f'a' end return t:h() .. t.g{'b'}",
       "ab"},
      {"--[==[ end ]] ]==] return #[=[a]]--]=] .. '\\'^\\z\n  %' .. \"--\" -- end", "5'^%--"},
      {"local i, t = 3, {} local function two() return 2, 9 end for i = i, 1, -1 do t[#t + 1] = i "
       "end "
       "for i = 1.5, two()do t[#t + 1] = i end for _ = 2, 1 do t = nil end return t",
       "[3, 2, 1, 1.5]"},
      {"return {0x10p-1, 1e+1, .5, 0xe+1, 3 // 2, 1 << 2 | 1, ~0}", "[8, 10, 0.5, 15, 1, 5, -1]"},
  });
}

TEST(Sandbox, KeepsTheMeaningOfTheLibrary) {
  expect_results({
      {"local t = {3, 1, 2} table.sort(t) table.insert(t, 4) table.insert(t, 1, 0) "
       "return table.remove(t, 2) .. table.concat(t, '-', 2)",
       "12-3-4"},
      {"local t = {'a', 'c', 'b'} table.sort(t, function(a, b) return a > b end) return t",
       R"(["c", "b", "a"])"},
      {"return {table.pack(1, nil).n, table.unpack({1, 2, 3}, 2)}", "[2, 2, 3]"},
      {"return ('%s %5.2f %s %%p'):format({}, 1.5, self) .. tostring(print) .. type(self)",
       "table  1.50 table %pfunctiontable"},
      {"return {('a.b'):find('.'), ('ab'):rep(2, ','), (''):rep(1e18), ('abc'):byte(-1)}",
       R"([2, "ab,ab", "", 99])"},
      {"return {math.random(), math.random(10), math.random(3, 4), math.cos(0)}", "[0.5, 6, 4, 1]"},
      {"self.log = {} table.insert(self.log, {a = 1}) self.log[1].b = #self.log return self.log",
       "[{a = 1, b = 1}]"},
      {"local x return x ^ 2",
       "lone.lua:2: attempt to perform arithmetic on a nil value (local 'x')"},
      {"self()", "lone.lua:2: attempt to call a table value (local 'self')"},
      {"local t = {}\nt[nil] = 1", "lone.lua:3: table index is nil"},
  });
}

TEST(Sandbox, TablesTakeEveryKindOfKey) {
  expect_results({
      {"local long = ('k'):rep(300) local t = {[1e9] = 'a', [0.5] = 'b', [long] = 'c', 'd'} "
       "t[true], t.z, t[-1e6], t[1e9], t[2 ^ 70] = 'e', 'f', 'g', 'h', 'i' "
       "local all = t[('k'):rep(300)] for _, v in pairs(t) do all = all .. v end return all",
       "cegbdhicf"},
      {"local t = {[0.5] = 1} t[0.5] = nil return t", "[]"},
      {"local t = {} for i = 10000, 1, -1 do t[i] = i end t[#t + 1] = 0 return #t + t[9999]",
       "20000"},
      {"local t = {name = 1} for i = 1, 9000 do t[#t + 1] = i end "
       "for _ = 1, 500 do t[#t] = nil end return #t",
       "8500"},
      {"self.t = {[1e7] = 1, [1.5] = 2} local n = 0 for k, v in pairs(self.t) do n = n + k * v end "
       "return n",
       "10000003"},
  });
}

// A call that 0.1 stored is replayed against the answers that it got then.
TEST(Sandbox, AsksTheEngineInTheOrderOfEarlierReleases) {
  LoneScript lone(
      "local t = self.t for _ in pairs(t) do end table.insert(t, 1, 0) table.remove(t) "
      "table.concat(t) table.sort(t) print{b = t, a = self.u}");
  lone.variables.set("t", script::Value::list({1}));
  lone.variables.set("u", script::Value::table());
  lone.logs_calls = true;
  lone.finish();
  EXPECT_EQ(fmt::format("{}", fmt::join(lone.calls, " ")),
            "1t 3t 1t 1t 4t 1t 2t 2t 4t 1t 2t 4t 1t 4t 1t 2t 1u 3u 3t 0print");
}

TEST(Sandbox, ChargesEveryLongOperation) {
  for (const auto& [name, set_up, statement] : greedy_scripts) {
    // Counted as a few instructions, all these rounds would fit into a slice.
    LoneScript lone(
        fmt::format("local x {} self:wait()\nfor _ = 1, 4000 do {} end", set_up, statement));
    EXPECT_THAT(lone.finish(), ContainsRegex("lone.lua:[23]: .*(instructions|MiB of memory)"))
        << name;
    EXPECT_EQ(lone.tick, 2) << name;
  }
}

TEST(Sandbox, StopsEveryKindOfLoop) {
  for (const char* body :
       {"while true do end", "repeat until false", "::a:: goto a", "for _ = 1, math.huge do end",
        "for _ in tostring, 1 do end", "for _ = 1e300, 1e300 do end", "for _ = 1, 0 / 0, -1 do end",
        "for _ = 1, 1000 do for _ = 1, 1000 do end end", "local function f() return f() end f()",
        "do ::a:: if self then goto a end end",
        "table.sort({1, 2}, function() while true do end end)"}) {
    EXPECT_THAT(LoneScript(body).finish(), HasSubstr("200000 instructions")) << body;
  }
  EXPECT_THAT(LoneScript("local function f() return 1, 2, f() end f()").finish(),
              HasSubstr("memory"));
  EXPECT_THAT(LoneScript("local function f(...) return f(1, ...) end f()").finish(),
              HasSubstr("at most 1000 values"));
  EXPECT_THROW(LoneScript("__throng_fuel = 1e9"), script::ScriptError);
}

TEST(Sandbox, LeavesOrdinaryWorkWithinASlice) {
  for (const char* body :
       {"local n = 0 for i = 1, 95000 do n = n + i end",
        "local t = {} for i = 1, 45000 do t[i] = i * 2 end",
        "local t = {} for i = 1, 900 do t[i] = i * 7919 % 1000 end table.sort(t)",
        "local s = '' for i = 1, 3000 do s = s .. 'x' end",
        "local s = ('ab,'):rep(3000) for i=1,#s do if s:sub(i,i) == ',' then s:find(',',i) end end",
        "local t = {} for i = 1, 10000 do t[i * 1000003] = i end",
        "local function f(n) return n > 0 and 1 + f(n - 1) or 0 end f(15000)"}) {
    EXPECT_EQ(LoneScript(body).finish(), "nothing") << body;
  }
}

TEST(Sandbox, CountsWhatACallHoldsAcrossItsWaits) {
  const std::vector<std::string> hoards{
      "for i = 1, 20000 do t[#t + 1] = i end",
      "local u = {} for i = 1, 20000 do u[i] = i end t[#t + 1] = u",
      "for i = 1, 5000 do t[#t + 1] = 'a' .. #t end",
      "for i = 1, 5000 do local last = t t = function() return last end end",
      "for i = 1, 300 do t = {t, ('x'):rep(250):byte(1, 250)} end",
      "for i = 1, 5000 do t[#t + i + 0.5] = 1 end self:wait() t = {t}"};
  for (const std::string& hoard : hoards) {
    LoneScript lone(fmt::format("local t = {{}} while true do {} self:wait() end", hoard));
    EXPECT_THAT(lone.finish(), HasSubstr("8 MiB of memory")) << hoard;
    EXPECT_LT(lone.tick, 60) << hoard;
  }
  LoneScript waiter("while true do self:wait() end");
  EXPECT_THAT(waiter.finish(std::string(4000, 'x')), HasSubstr("8 MiB of memory"));
}

TEST(Sandbox, SharesALimitAmongAScriptsWaitingCalls) {
  LoneScript lone("for i = 1, 80 do local s = ('x'):rep(60000) end self:wait()");
  std::vector<script::Coroutine> calls;
  const auto start_another = [&] { lone.resume(calls.emplace_back(lone.start())); };
  for (int count = 0; count < 28; ++count) {
    start_another();
  }
  EXPECT_THROW(start_another(), script::ScriptError);
  calls.erase(calls.begin());
  EXPECT_NO_THROW(start_another());
  calls.clear();
  EXPECT_EQ(lone.sandbox.memory_held_by(lone.start().script()), 0);
}

TEST(Sandbox, LeavesAModestLoopWithinItsOwnShareOfMemory) {
  LoneScript lone("while true do self.x = self.y self:wait(1) end");
  script::Coroutine call = lone.start();
  while (lone.tick < 3000) {
    lone.resume(call);
  }
  EXPECT_EQ(lone.sandbox.memory_held_by(call.script()), 0);
}

// Each sandbox has another hash seed, other addresses and another history of collections.
TEST(Sandbox, FailsAtTheSamePointInEveryInterpreterAndAfterARestore) {
  const std::string body = R"(
    local t, n = {}, 0
    for i = 1, 1023 do t['k' .. i] = i end
    while true do
      for _ = 1, 500 do
        n = n + 1
        t['k' .. n], t['k' .. n + 1023] = nil, n
        t[n % 97 + 1], t[n % 89 + 1] = true, nil
      end
      for _ in pairs(t) do end
      self.seen = self.seen % 1e6 * 3 + #t
      self:wait()
    end)";
  std::set<std::string> outcomes;
  for (const Tick stride : {1000, 1000, 1000, 50, 7}) {
    LoneScript lone(body);
    lone.variables.set("seen", 0);
    script::Coroutine call = lone.start();
    try {
      while (!lone.resume(call)) {
        if (lone.tick % stride != 0) continue;
        call = from_bytes<script::Coroutine>(to_bytes(call));
        call.rebind(lone.sandbox, call.script());
      }
    } catch (const script::ScriptError& error) {
      outcomes.insert(fmt::format("{} {} {}", error.what(), lone.tick, lone.variables.to_string()));
    }
  }
  EXPECT_THAT(outcomes, testing::SizeIs(1));
}

TEST(Sandbox, IgnoresTheProgramsLocale) {
  const locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(own);
  EXPECT_EQ(LoneScript("return tostring(0.5) .. tostring('B' < 'a')").finish(), "0.5true");
  EXPECT_EQ(uselocale(before), own);
  freelocale(own);
}

TEST(Power, IsExactWhereItCanBeAndOtherwiseWithinRounding) {
  EXPECT_EQ(script::power(10, 22), 1e22);
  EXPECT_EQ(script::power(10, -5), 1e-5);
  EXPECT_EQ(script::power(-3, 33), -5559060566555523.0);
  EXPECT_EQ(script::power(2, -1074), 0x1p-1074);
  EXPECT_EQ(script::power(625, 0.25), 5);
  Random random(1, 0, 0, "powers");
  for (int round = 0; round < 100'000; ++round) {
    const double base = std::ldexp(1 + random.uniform() / 3.0, round % 61 - 30);
    const double exponent = (random.uniform() - 0.5) * (round % 61 == 30 ? 2000 : 60) / 1.1;
    const long double exact = std::pow(static_cast<long double>(base), exponent);
    const long double unit = std::ldexp(1.0L, std::ilogb(exact) - 52);
    ASSERT_LT(std::abs(script::power(base, exponent) - exact) / unit, 0.52L)
        << base << ' ' << exponent;
  }
  const double huge = std::numeric_limits<double>::infinity();
  for (const double base : {0.0, -0.0, 1.0, -1.0, -2.0, 0.5, huge, -huge, std::nan("")}) {
    for (const double exponent : {0.0, 0.5, -1.0, 3.0, -4.0, 1e300, huge, -huge, std::nan("")}) {
      const double expected = std::pow(base, exponent);
      EXPECT_EQ(fmt::format("{}", script::power(base, exponent)),
                std::isnan(expected) ? "nan" : fmt::format("{}", expected))
          << base << ' ' << exponent;
    }
  }
}

// For these operands, glibc's result is the farther of the two nearest doubles.
TEST(Power, IsUsedForConstantsToo) {
  // Lua's own `^` is left to square a number.
  expect_results({{"for i = 1, 20000 do local x = i / 7 assert(x ^ 2 == x * x) end", "nothing"}});
  expect_results({{"return 893 ^ 0.3 == 0x1.eb6679a4ad94ep+2", "true"},
                  {"local x = 893 return x ^ 0.3 == 0x1.eb6679a4ad94ep+2", "true"}});
}

}  // namespace
}  // namespace throng::tests
