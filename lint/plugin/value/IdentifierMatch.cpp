// Small questions about strings and identifiers.
#include "value/IdentifierMatch.h"

#include <algorithm>
#include <cctype>

namespace cubby
{
namespace
{

template <typename Predicate> bool anyInList(std::string_view list, Predicate holds)
{
    while (!list.empty()) {
        size_t end = std::min(list.find(' '), list.size());
        if (holds(list.substr(0, end)))
            return true;
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return false;
}

char lower(char c)
{
    return static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
}

} // namespace

bool startsWith(std::string_view text, std::string_view prefix)
{
    return text.substr(0, prefix.size()) == prefix;
}

bool endsWith(std::string_view text, std::string_view suffix)
{
    return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> parts;
    size_t start = text.find_first_not_of(separators);
    while (start != std::string_view::npos) {
        size_t end = text.find_first_of(separators, start);
        parts.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return parts;
}

std::vector<std::string> wordsOf(std::string_view identifier)
{
    std::vector<std::string> words;
    unsigned char previous = ' ';
    for (char raw : identifier) {
        auto c = static_cast<unsigned char>(raw);
        if (std::isalpha(c)) {
            if (!std::isalpha(previous) || (std::isupper(c) && std::islower(previous)))
                words.emplace_back();
            words.back() += lower(raw);
        }
        previous = c;
    }
    return words;
}

bool isOneOf(std::string_view word, std::string_view list)
{
    return anyInList(list, [&](std::string_view entry) { return entry == word; });
}

bool hasWord(std::string_view identifier, std::string_view list)
{
    std::vector<std::string> words = wordsOf(identifier);
    return std::any_of(words.begin(), words.end(),
                       [&](const std::string &word) { return isOneOf(word, list); });
}

bool mentions(std::string_view identifier, std::string_view list)
{
    std::string text(identifier);
    std::transform(text.begin(), text.end(), text.begin(), lower);
    return anyInList(list,
                     [&](std::string_view entry) { return text.find(entry) != std::string::npos; });
}

} // namespace cubby
