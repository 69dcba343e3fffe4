#pragma once

#include "ui/state/finding/find_state.h"

#include <QWidget>

namespace apn {

/// The evidence on the current image: a sentence, and pictures with captions in pairs, or in a row where
/// there is little height.
class EvidenceView : public QWidget
{
    Q_OBJECT

public:
    explicit EvidenceView(const FindState& find, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    QRect headingRect() const;
    /// For each exhibit, with its caption.
    QList<QRect> tiles() const;

    const FindState* m_find;
};

} // namespace apn
