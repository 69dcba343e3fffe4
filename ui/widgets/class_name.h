#pragma once

#include "core/domain/model.h"
#include "core/domain/names.h"

#include <QString>

namespace apn {

inline QString className(const ClassTable& classes, std::size_t index)
{
    return QString::fromStdString(readableClass(classes.names[index]));
}

} // namespace apn
