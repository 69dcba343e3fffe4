#pragma once

#include <QStringList>

#include <span>
#include <string>
#include <vector>

namespace apn {

/// What two spellings of a name have in common: classKey(), for letters and spaces of any script.
QString nameKey(const QString& name);

inline constexpr std::size_t noPlace = SIZE_MAX;

/// For each name, its place among the `known` ones: an equal one, or else the only one with the same key, or
/// else noPlace.
std::vector<std::size_t> placesOf(std::span<const std::string> names, std::span<const std::string> known);

/// The same where each must have one. Otherwise throws an Error about `file` that reads "`fault` NAME
/// (nearest: KNOWN), …".
std::vector<std::size_t> matchNames(std::span<const std::string> names, std::span<const std::string> known,
                                    const QString& file, const QString& fault, const QString& advice = {});

/// The place of a class that the user has named, as placesOf() finds it. Throws Error if it has none.
std::size_t classCalled(const std::string& name, std::span<const std::string> classNames);

/// "a, b, c", with no more than the first few.
std::string listed(std::span<const std::string> names, std::size_t most = 8);

} // namespace apn
