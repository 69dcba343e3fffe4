#pragma once

#include "ui/widgets/common/banner.h"

namespace apn {

class TaskRunner;

/// Shows a long task's progress, and the workspace's news and problems.
class TaskBanner : public Banner
{
    Q_OBJECT

public:
    explicit TaskBanner(TaskRunner& tasks, QWidget* parent = nullptr);
};

} // namespace apn
