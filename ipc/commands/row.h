// The shape of a row in the command table, and the words that rows are written in.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace bsk {

enum class Kind : std::uint8_t {
  flag,      // true when present on the command line
  negation,  // false when present on the command line
  boolean,   // spelled out as true or false
  integer,
  number,
  duration,  // whole milliseconds
  text,
  url,  // text that the browser will open, so the scheme rule applies
  choice,
  modifiers,
  text_list,
  point,      // {x, y} in CSS pixels of the viewport
  target,     // stands for the pair `ref` and `selector`, of which one may be given
  structure,  // an object or array whose inside the extension checks
};

enum class Scope : std::uint8_t { read, write, admin, meta, control };

struct Param {
  std::string_view name;
  Kind kind;
  std::string_view help;
  std::string_view spelling{};  // the flag, where it is not the name with hyphens
  std::string_view choices{};   // separated by '|'
  std::int64_t least = 0;
  std::int64_t most = INT32_MAX;
  bool is_required = false;
  bool is_positional = false;
  bool is_wire_only = false;  // `bsk` builds it by hand, or never sends it
  bool is_native = false;     // another extension would ignore it and do something else
  bool is_script = false;     // raises the call's scope to admin

  template <typename T>
  [[nodiscard]] constexpr Param with(T Param::*field, T value) const {
    Param copy = *this;
    copy.*field = value;
    return copy;
  }
  [[nodiscard]] constexpr Param required() const { return with(&Param::is_required, true); }
  [[nodiscard]] constexpr Param positional() const { return with(&Param::is_positional, true); }
  [[nodiscard]] constexpr Param wire_only() const { return with(&Param::is_wire_only, true); }
  [[nodiscard]] constexpr Param native() const { return with(&Param::is_native, true); }
  [[nodiscard]] constexpr Param script() const { return with(&Param::is_script, true); }
  [[nodiscard]] constexpr Param spelled(std::string_view flag) const { return with(&Param::spelling, flag); }
  [[nodiscard]] constexpr Param within(std::int64_t low, std::int64_t high = INT32_MAX) const {
    return with(&Param::least, low).with(&Param::most, high);
  }
};

enum Trait : std::uint8_t {
  kPlain = 0,
  kGated = 1,      // fails once with user_aborted after the person has pressed Stop
  kOvertakes = 2,  // does not wait in the session's queue
  kNative = 4,     // needs bsk's own extension
};

struct Command {
  std::string_view method;
  std::string_view words;  // as typed after `bsk`; empty for a method that has no command of its own
  Scope scope;
  int traits;
  std::uint32_t timeout_ms;  // unless the call brings its own
  std::string_view summary;
  std::initializer_list<Param> params;
};

namespace row {

constexpr Param flag(std::string_view name, std::string_view help) { return {name, Kind::flag, help}; }
constexpr Param boolean(std::string_view name, std::string_view help) { return {name, Kind::boolean, help}; }
constexpr Param integer(std::string_view name, std::string_view help) { return {name, Kind::integer, help}; }
constexpr Param number(std::string_view name, std::string_view help) { return {name, Kind::number, help}; }
constexpr Param duration(std::string_view name, std::string_view help) { return {name, Kind::duration, help}; }
constexpr Param text(std::string_view name, std::string_view help) { return {name, Kind::text, help}; }
constexpr Param url(std::string_view help) { return {"url", Kind::url, help}; }
constexpr Param text_list(std::string_view name, std::string_view help) { return {name, Kind::text_list, help}; }
constexpr Param negation(std::string_view name, std::string_view spelling, std::string_view help) {
  return {name, Kind::negation, help, spelling};
}
constexpr Param choice(std::string_view name, std::string_view choices, std::string_view help) {
  return {name, Kind::choice, help, {}, choices};
}
constexpr Param structure(std::string_view name, std::string_view help) {
  return Param{name, Kind::structure, help}.wire_only();
}

inline constexpr Param kTab = integer("tab_id", "The tab, if not the session's current one").within(1);
inline constexpr Param kNamedTab = integer("tab_id", "The tab").within(1).required().positional();
inline constexpr Param kTimeout = duration("timeout_ms", "How long to wait").spelled("timeout").within(1, UINT32_MAX);
inline constexpr Param kTarget =
    Param{"target", Kind::target, "A ref from a snapshot (@e3) or a CSS selector"}.positional();
inline constexpr Param kDialog =
    choice("dialog", "accept|dismiss", "How to answer a dialog that opens (accept)").native();
inline constexpr Param kDiff = flag("diff", "Also print what changed on the page").native();
inline constexpr Param kModifiers{"modifiers", Kind::modifiers, "Keys to hold", {}, "alt|ctrl|meta|shift"};
inline constexpr Param kButton = choice("button", "left|middle|right", "The mouse button (left)");

}  // namespace row
}  // namespace bsk
