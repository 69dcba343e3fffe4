#pragma once

#include "ui/exporting/choices.h"

#include <QLocale>

#include <cmath>

// The fields of an ExportSpec to text and back, exactly and alike in every locale. read() throws Error.

namespace apn {

/// With a full stop or a comma as its decimal mark.
inline double numberFrom(const QString& text)
{
    bool valid = false;
    const double value = QString(text).replace(u',', u'.').toDouble(&valid);
    if (!valid || !std::isfinite(value)) {
        throw fileError({}, QStringLiteral("\"%1\" is not a number").arg(text));
    }
    return value;
}

template <typename Field>
QStringList written(const Field& value)
{
    if constexpr (std::is_same_v<Field, bool>) {
        return value ? QStringList{QString()} : QStringList();
    } else if constexpr (std::is_same_v<Field, SplitChoice>) {
        return {value == SplitChoice::Any ? QStringLiteral("all") : wordFor(value)};
    } else if constexpr (std::is_enum_v<Field>) {
        return {wordFor(value)};
    } else if constexpr (std::is_arithmetic_v<Field>) {
        return {QString::number(static_cast<double>(value), 'f', QLocale::FloatingPointShortest)};
    } else if constexpr (std::is_same_v<Field, ValueRange>) {
        return {written(value.low).front() + u':' + written(value.high).front()};
    } else if constexpr (std::is_same_v<Field, CropBox>) {
        return {(written(value.left) + written(value.top) + written(value.side)).join(u',')};
    } else if constexpr (std::is_same_v<Field, PhotoRegion>) {
        return {(written(value.left) + written(value.top) + written(value.width) + written(value.height))
                    .join(u',')};
    } else if constexpr (std::is_same_v<Field, std::string>) {
        return {QString::fromStdString(value)};
    } else if constexpr (requires { value.has_value(); }) {
        return value ? written(*value) : QStringList();
    } else {
        return QStringList(value);
    }
}

inline void read(ValueRange& range, const QString& text)
{
    constexpr double largest = 1000;
    constexpr double shortest = 1e-9;
    const QStringList ends = text.split(u':');
    const ValueRange given = ends.size() == 2
                                 ? ValueRange{.low = numberFrom(ends[0]), .high = numberFrom(ends[1])}
                                 : ValueRange{.high = 0};
    if (given.high - given.low < shortest || given.low < -largest || given.high > largest) {
        throw fileError({}, QStringLiteral("\"%1\" is not a rising range such as 0.5:0.8").arg(text));
    }
    range = given;
}

inline void read(CropBox& box, const QString& text)
{
    const QStringList parts = text.split(u',');
    if (parts.size() != 3 || numberFrom(parts[2]) < 1) {
        throw fileError(
            {},
            QStringLiteral("\"%1\" is not a left edge, a top edge and a side, such as 40,0,300").arg(text));
    }
    box = {.left = numberFrom(parts[0]), .top = numberFrom(parts[1]), .side = numberFrom(parts[2])};
}

inline void read(PhotoRegion& region, const QString& text)
{
    const QStringList parts = text.split(u',');
    if (parts.size() != 4 || numberFrom(parts[2]) < 1 || numberFrom(parts[3]) < 1) {
        throw fileError(
            {},
            QStringLiteral("\"%1\" is not a left edge, a top edge, a width and a height, such as 40,0,120,80")
                .arg(text));
    }
    region = {.left = numberFrom(parts[0]),
              .top = numberFrom(parts[1]),
              .width = numberFrom(parts[2]),
              .height = numberFrom(parts[3])};
}

template <typename Field>
void read(Field& field, const QString& text)
{
    if constexpr (std::is_same_v<Field, bool>) {
        field = true;
    } else if constexpr (std::is_same_v<Field, SplitChoice>) {
        field = text == u"all" ? SplitChoice::Any : valueOf<SplitChoice>(text);
    } else if constexpr (std::is_enum_v<Field>) {
        field = valueOf<Field>(text);
    } else if constexpr (std::is_integral_v<Field>) {
        bool valid = false;
        field = static_cast<Field>(text.toInt(&valid));
        if (!valid) {
            throw fileError({}, QStringLiteral("\"%1\" is not a whole number").arg(text));
        }
    } else if constexpr (std::is_floating_point_v<Field>) {
        field = numberFrom(text);
    } else if constexpr (std::is_same_v<Field, std::string>) {
        field = text.toStdString();
    } else if constexpr (std::is_same_v<Field, QStringList>) {
        field.append(text);
    } else if constexpr (requires { field.has_value(); }) {
        typename Field::value_type value{};
        read(value, text);
        field = value;
    } else {
        field = text;
    }
}

} // namespace apn
