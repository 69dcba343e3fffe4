#pragma once

#include "ui/exporting/choices.h"

#include <QComboBox>

// Combo boxes whose items hold the values that they stand for.

namespace apn {

/// With no `values`, all of them.
template <typename Value>
void addChoices(QComboBox& box, std::initializer_list<Value> values = {})
{
    for (const Choice<Value>& choice : choicesOf<Value>()) {
        if (values.size() == 0 || std::ranges::count(values, choice.value) > 0) {
            box.addItem(choice.label(), QString(choice.key));
        }
    }
}

template <typename Value>
Value chosenIn(const QComboBox& box)
{
    return valueOf<Value>(box.currentData().toString());
}

template <typename Value>
void showChoice(QComboBox& box, Value value)
{
    box.setCurrentIndex(box.findData(wordFor(value)));
}

} // namespace apn
