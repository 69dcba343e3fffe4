#pragma once

#include "ui/widgets/common/banner.h"

namespace apn {

struct AppState;

/// Offers the way to a model that fits what is open: to learn a dataset's classes, or to import the
/// classifier behind a table.
class OfferBanner : public Banner
{
    Q_OBJECT

public:
    explicit OfferBanner(AppState& state, QWidget* parent = nullptr);
};

} // namespace apn
