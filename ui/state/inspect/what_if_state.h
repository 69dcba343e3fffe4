#pragma once

#include "core/explain/deletion.h"
#include "core/explain/what_if.h"
#include "ui/state/common/latest_task.h"

namespace apn {

class ModelRunner;
class Inspector;

/// The user's experiments on the inspected image. They leave the inspection itself, and so every other view
/// and export, as it is. Another image or model ends them.
class WhatIfState : public QObject
{
    Q_OBJECT

public:
    WhatIfState(ModelRunner& runner, const Inspector& inspector, QObject* parent = nullptr);

    const AttributeEdits& edits() const { return m_edits; }
    /// Nothing mutes it.
    void setLevel(std::size_t attribute, std::optional<double> level);
    void restore(std::size_t attribute);

    const std::vector<Region>& masks() const { return m_masks; }
    /// Runs the network again.
    void mask(const Region& region);
    /// Masks a square, a quarter of the crop wide, around the attribute's peak in the result.
    void maskPeak(std::size_t attribute);
    void reset();

    bool hasChanges() const { return !m_edits.empty() || !m_masks.empty(); }
    /// The explanation with the edits and, a moment after they are made, the masks.
    const std::optional<Explanation>& result() const { return m_result; }

    /// Of the image as it is, without edits and masks.
    void checkDeletion();
    /// It has no steps until it has been run.
    const DeletionCheck& deletion() const { return m_deletion; }
    bool isChecking() const { return m_checking.isBusy(); }
    bool isBusy() const { return m_masking.isBusy() || isChecking(); }

signals:
    void changed();
    void deletionChanged();
    void failed(const QString& problem);

private:
    void update();

    ModelRunner* m_runner;
    const Inspector* m_inspector;
    AttributeEdits m_edits;
    std::vector<Region> m_masks;
    std::optional<Explanation> m_masked;
    std::optional<Explanation> m_result;
    DeletionCheck m_deletion;
    LatestTask m_masking;
    LatestTask m_checking;
};

} // namespace apn
