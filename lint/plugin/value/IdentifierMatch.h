// Small questions about strings and identifiers. A list is words separated by spaces.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubby
{

constexpr size_t npos = std::string_view::npos;

bool startsWith(std::string_view text, std::string_view prefix);
bool endsWith(std::string_view text, std::string_view suffix);

// The non-empty stretches of text between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// The lower-case words of snake_case, camelCase or a/file.name.
std::vector<std::string> wordsOf(std::string_view identifier);

bool isOneOf(std::string_view word, std::string_view list);

// Whether a whole word of the identifier is in the list: "lock" is in lockPath, not in block.
bool hasWord(std::string_view identifier, std::string_view list);

// Whether a word of the list occurs anywhere in the identifier, in either case.
bool mentions(std::string_view identifier, std::string_view list);

} // namespace cubby
