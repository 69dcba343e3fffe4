#pragma once

#include "core/base/names.h"
#include "core/model/model.h"

#include <QString>

namespace apn {

inline QString className(const ClassTable& classes, std::size_t index)
{
    return QString::fromStdString(readableClass(classes.names[index]));
}

} // namespace apn
