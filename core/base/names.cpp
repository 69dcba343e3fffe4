#include "core/base/names.h"

#include <algorithm>

namespace apn {
namespace {

std::string asWords(std::string text)
{
    std::ranges::replace(text, '_', ' ');
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z') {
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    }
    return text;
}

} // namespace

std::string readableAttribute(std::string_view name)
{
    std::string text(name);
    if (const std::size_t separator = text.find("::"); separator != std::string::npos) {
        text.replace(separator, 2, ": ");
        if (text.starts_with("has_")) {
            text.erase(0, 4);
        }
    }
    return asWords(text);
}

std::string classWords(std::string_view name)
{
    // A leading folder number goes; the "3." of "3.5 inch disk" stays.
    const std::size_t dot = name.find_first_not_of("0123456789");
    if (dot != std::string_view::npos && dot > 0 && name[dot] == '.' && dot + 1 < name.size() &&
        (name[dot + 1] < '0' || name[dot + 1] > '9')) {
        name.remove_prefix(dot + 1);
    }
    std::string text(name);
    for (std::size_t index = 1; index + 1 < text.size(); ++index) {
        // AWA2 joins words with a plus; that of "C++" or "A+" is part of the name.
        if (text[index] == '+' && text[index + 1] >= 'a' && text[index + 1] <= 'z') {
            text[index] = ' ';
        }
    }
    std::ranges::replace(text, '_', ' ');
    return text;
}

std::string readableClass(std::string_view name)
{
    return asWords(classWords(name));
}

std::string classKey(std::string_view name)
{
    constexpr std::string_view ignored = " -'./";
    const std::string words = readableClass(name);
    const auto isDigit = [&](std::size_t index) {
        return index < words.size() && words[index] >= '0' && words[index] <= '9';
    };
    std::string key;
    for (std::size_t index = 0; index < words.size(); ++index) {
        // Without their marks, 1.1 would be 11, and -1 would be 1.
        const bool inNumber = isDigit(index + 1) && (index == 0 || isDigit(index - 1));
        if (inNumber || ignored.find(words[index]) == std::string_view::npos) {
            key += inNumber && index > 0 && words[index] == '-' ? ' ' : lowerAscii(words[index]);
        }
    }
    return key;
}

} // namespace apn
