#include "ui/state/inspect/what_if_state.h"

#include "ui/state/inspect/inspector.h"

namespace apn {

WhatIfState::WhatIfState(ModelRunner& runner, const Inspector& inspector, QObject* parent)
    : QObject(parent)
    , m_runner(&runner)
    , m_inspector(&inspector)
{
    connect(&inspector, &Inspector::currentChanged, this, [this] {
        m_checking.cancel();
        m_deletion = {};
        reset();
        emit deletionChanged();
    });
    connect(&m_masking, &LatestTask::failed, this, &WhatIfState::reset);
    connect(&m_masking, &LatestTask::failed, this, &WhatIfState::failed);
    connect(&m_checking, &LatestTask::failed, this, &WhatIfState::deletionChanged);
    connect(&m_checking, &LatestTask::failed, this, &WhatIfState::failed);
}

void WhatIfState::setLevel(std::size_t attribute, std::optional<double> level)
{
    m_edits[attribute] = level;
    update();
}

void WhatIfState::restore(std::size_t attribute)
{
    m_edits.erase(attribute);
    update();
}

void WhatIfState::reset()
{
    m_masking.cancel();
    m_edits.clear();
    m_masks.clear();
    m_masked.reset();
    update();
}

void WhatIfState::update()
{
    const std::optional<Explanation>& base = m_masked ? m_masked : m_inspector->current().explanation;
    m_result = base && !m_edits.empty()
                   ? withEdits(*base, *m_runner->model(), m_edits, m_runner->classChoice())
                   : base;
    emit changed();
}

void WhatIfState::mask(const Region& region)
{
    if (!m_result) {
        return;
    }
    m_masks.push_back(region);
    m_masking.start([this, photo = m_inspector->current().photo, model = m_runner->model(), masks = m_masks,
                     geometry = m_result->crop, choice = m_runner->classChoice(),
                     network = m_runner->batchRunner()](const Job&) {
        const RgbImage crop =
            masked(cropImage(photo.pixels(), model->preprocessing, geometry), masks, model->preprocessing);
        return [this,
                explanation = explain(network({&crop, 1}, Detail::Maps).front(), *model, geometry, choice)] {
            m_masked = explanation;
            update();
        };
    });
    emit changed();
}

void WhatIfState::maskPeak(std::size_t attribute)
{
    constexpr double reach = 0.125;
    if (m_result) {
        const AttributeMatch& match = m_result->attributes[attribute];
        const auto [x, y] = match.map.centreOf(match.peak);
        mask({.topLeft = {.x = x - reach, .y = y - reach}, .bottomRight = {.x = x + reach, .y = y + reach}});
    }
}

void WhatIfState::checkDeletion()
{
    if (!m_result) {
        return;
    }
    m_checking.start([this, photo = m_inspector->current().photo, model = m_runner->model(),
                      geometry = m_result->crop, network = m_runner->batchRunner()](const Job& job) {
        return [this, check = apn::checkDeletion(cropImage(photo.pixels(), model->preprocessing, geometry),
                                                 *model, network, job)] {
            m_deletion = check;
            emit deletionChanged();
        };
    });
    emit deletionChanged();
}

} // namespace apn
