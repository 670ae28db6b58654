#include "solver/rig/bone_map/bone_name.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>

#include "solver/rig/bone_map/presets.h"

namespace sinew {
namespace {

using Words = std::vector<std::string>;

// Words that say which tool made a bone, or that it is one.
constexpr auto kNoiseWords = std::to_array<std::string_view>(
    {"mixamorig", "def",  "org",      "bip",      "valve", "biped", "j",     "c",
     "m",         "b",    "cc",       "adj",      "jnt",   "jt",    "joint", "bone",
     "bn",        "bind", "armature", "skeleton", "skel",  "rig",   "x"});
// Noise words that the number of the character follows, as in "Bip01".
constexpr auto kNumberedWords = std::to_array<std::string_view>({"bip", "mixamorig"});
constexpr auto kTwistWords = std::to_array<std::string_view>({"twist", "roll", "捩"});
constexpr auto kControlWords = std::to_array<std::string_view>(
    {"ik", "fk", "pole", "target", "ctrl", "control", "mch", "vis", "wgt", "tweak", "effector"});
constexpr auto kTipWords = std::to_array<std::string_view>({"end", "tip", "leaf", "nub", "site"});

bool IsAmong(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool HasAnyWord(const ParsedName& name, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.HasWord(word); });
}

bool IsNumber(const std::string& word) { return absl::ascii_isdigit(word.front()); }

std::optional<Side> SideFromWord(std::string_view word) {
  if (word == "l" || word == "left" || word == "lf") return kLeft;
  if (word == "r" || word == "right" || word == "rt") return kRight;
  return std::nullopt;
}

enum class LetterKind : std::uint8_t { kGap, kLower, kUpper, kDigit, kWide };

LetterKind KindOfLetter(char letter) {
  if (absl::ascii_islower(letter)) return LetterKind::kLower;
  if (absl::ascii_isupper(letter)) return LetterKind::kUpper;
  if (absl::ascii_isdigit(letter)) return LetterKind::kDigit;
  return absl::ascii_isascii(letter) ? LetterKind::kGap : LetterKind::kWide;
}

// Splits at punctuation, digits and capitals: "LHipJoint_01" gives l, hip, joint, 01.
Words SplitWords(std::string_view name) {
  const std::string text = absl::StrReplaceAll(std::string(name), {{"左", " left "},
                                                                   {"右", " right "},
                                                                   {"捩", " 捩 "},
                                                                   {"ＩＫ", " ik "},
                                                                   {"ＥＸ", "EX"},
                                                                   {"０", "0"},
                                                                   {"１", "1"},
                                                                   {"２", "2"},
                                                                   {"３", "3"},
                                                                   {"CC_Base", " "}});
  Words words;
  LetterKind previous = LetterKind::kGap;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const LetterKind kind = KindOfLetter(text[i]);
    const bool capital_starts_word = kind == LetterKind::kUpper && i + 1 < text.size() &&
                                     KindOfLetter(text[i + 1]) == LetterKind::kLower;
    const bool continues = (kind == previous && !capital_starts_word) ||
                           (kind == LetterKind::kLower && previous == LetterKind::kUpper);
    previous = kind;
    if (kind == LetterKind::kGap) continue;
    if (!continues) words.emplace_back();
    words.back() += absl::ascii_tolower(text[i]);
  }
  return words;
}

// Removes the serial number from names of which nearly all end in a different one.
void DropSerialNumbers(std::vector<ParsedName>& names) {
  std::set<std::string> serials;
  const auto has_serial = [](const ParsedName& name) {
    return name.words.size() > 1 && IsNumber(name.words.back());
  };
  for (const ParsedName& name : names) {
    if (has_serial(name)) serials.insert(name.words.back());
  }
  if (serials.size() * 10 < names.size() * 6) return;
  for (ParsedName& name : names) {
    if (has_serial(name)) name.words.pop_back();
  }
}

void DropCommonWords(std::vector<ParsedName>& names) {
  std::map<std::string, std::size_t> counts;
  for (const ParsedName& name : names) {
    for (const std::string& word : std::set(name.words.begin(), name.words.end())) ++counts[word];
  }
  for (ParsedName& name : names) {
    std::erase_if(name.words, [&](const std::string& word) {
      return !IsNumber(word) && word != "hand" && word != "finger" &&
             counts[word] * 10 > names.size() * 7;
    });
    while (name.words.size() > 1 && IsNumber(name.words.front())) {
      name.words.erase(name.words.begin());
    }
  }
}

// The stem of a body bone that these words spell; empty if they spell none.
std::string BodyStemIn(const ParsedName& name) {
  if (IsBodyStem(name.Stem())) return name.Stem();
  const std::optional<ParsedName> glued = WithGluedSide(name);
  return glued && IsBodyStem(glued->Stem()) ? glued->Stem() : "";
}

// Removes the words with which the names of the body's bones begin, such as "Character1", however
// many bones of hair and cloth go without them. With `at_end`, those with which they end.
void DropCharacterName(bool at_end, std::vector<ParsedName>& names) {
  constexpr std::ptrdiff_t kMostStemWords = 3;
  constexpr std::size_t kFewestStems = 6;  // "Upper" goes before arm, leg, chest and body.
  // The name's first or last words, and the others.
  const auto split = [at_end](const ParsedName& name, std::ptrdiff_t count) {
    const auto cut = at_end ? name.words.end() - count : name.words.begin() + count;
    const ParsedName front{{name.words.begin(), cut}, name.side};
    const ParsedName back{{cut, name.words.end()}, name.side};
    return at_end ? std::pair(back, front) : std::pair(front, back);
  };
  std::map<Words, std::set<std::string>> stems_with;
  for (const ParsedName& name : names) {
    const std::ptrdiff_t size = std::ssize(name.words);
    for (auto count = std::max<std::ptrdiff_t>(size - kMostStemWords, 0); count < size; ++count) {
      const auto [affix, rest] = split(name, count);
      const std::string stem = BodyStemIn(rest);
      if (!stem.empty() && !IsControlName(affix)) stems_with[affix.words].insert(stem);
    }
  }
  // No words at all come first, and so win a tie.
  const auto best = std::ranges::max_element(stems_with, {},
                                             [](const auto& entry) { return entry.second.size(); });
  if (best == stems_with.end() || best->second.size() < kFewestStems) return;
  for (ParsedName& name : names) {
    if (name.words.size() <= best->first.size()) continue;
    const auto [affix, rest] = split(name, std::ssize(best->first));
    if (affix.words == best->first) name = rest;
  }
}

}  // namespace

std::string ParsedName::Stem() const { return absl::StrJoin(words, ""); }

bool ParsedName::HasWord(std::string_view word) const {
  return std::ranges::find(words, word) != words.end();
}

ParsedName ParseBoneName(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  ParsedName parsed;
  std::string previous;
  for (const std::string& word : SplitWords(name)) {
    if (const std::optional<Side> side = SideFromWord(word)) {
      // In "PalmR.L" the first is the ring finger's initial.
      if (previous.size() == 1 && SideFromWord(previous)) parsed.words.push_back(previous);
      parsed.side = side;
    } else if (!IsNumber(word)) {
      if (!IsAmong(word, kNoiseWords)) parsed.words.push_back(word);
    } else if (!IsAmong(previous, kNumberedWords)) {
      // Biped's Finger01 is the thumb's second joint, and its Finger1 the index finger.
      const bool keeps_zero = previous == "finger" && name.find("inger0") != std::string::npos;
      const std::size_t zeros = std::min(word.find_first_not_of('0'), word.size() - 1);
      parsed.words.push_back(word.substr(keeps_zero ? 0 : zeros));
    }
    previous = word;
  }
  return parsed;
}

std::vector<ParsedName> ParseBoneNames(const std::vector<std::string_view>& names) {
  std::vector<ParsedName> parsed;
  parsed.reserve(names.size());
  for (const std::string_view name : names) parsed.push_back(ParseBoneName(name));
  DropSerialNumbers(parsed);
  DropCommonWords(parsed);
  for (const bool at_end : {false, true}) DropCharacterName(at_end, parsed);
  return parsed;
}

std::optional<ParsedName> WithGluedSide(const ParsedName& name) {
  const std::string stem = name.Stem();
  for (const std::string_view prefix : {"left", "right", "l", "r"}) {
    if (name.side || !stem.starts_with(prefix)) continue;
    return ParsedName{{stem.substr(prefix.size())}, SideFromWord(prefix)};
  }
  return std::nullopt;
}

bool IsTwistName(const ParsedName& name) {
  return HasAnyWord(name, kTwistWords) || name.Stem().find("twist") != std::string::npos;
}

bool IsControlName(const ParsedName& name) { return HasAnyWord(name, kControlWords); }

bool IsTipName(const ParsedName& name) {
  return HasAnyWord(name, kTipWords) || name.Stem().ends_with("先");
}

}  // namespace sinew
