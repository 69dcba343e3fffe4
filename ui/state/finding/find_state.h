#pragma once

#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/selection.h"
#include "ui/state/finding/findings.h"
#include "ui/state/inspect/heatmap_state.h"
#include "ui/state/inspect/inspector.h"

namespace apn {

enum class Question : std::uint8_t { Similar, Duplicates, Suspects, WeakSpots, Confusion, Map };

/// The question that the user has put to the open sets, and its answer. The answer's images become the
/// browser's shortlist, and the current one among them gets its evidence. Nothing is computed until a view
/// asks.
class FindState : public QObject
{
    Q_OBJECT

public:
    struct Parts
    {
        const OpenSets& openSets;
        BrowseState& browse;
        Selection& selection;
        const Inspector& inspector;
        HeatmapState& heatmaps;
        std::function<std::shared_ptr<ExportSources>()> sources;
    };

    explicit FindState(Parts parts, QObject* parent = nullptr);

    Question question() const { return m_question; }
    /// Also asks for the view to be shown.
    void ask(Question question);
    /// Asks for images like the inspected one, or like a part of it.
    void askLikeInspected(const std::optional<PhotoRegion>& region = {});
    const Likeness& example() const { return m_example; }
    MapColour mapColour() const { return m_mapColour; }
    void setMapColour(MapColour colour);

    /// Starts the search, unless the answer still holds. Duplicates and wrong labels hold through edits, so
    /// that their list does not shift while the user works through it.
    void update(const QPalette& palette);
    /// Makes the answer hold no longer.
    void askAgain();

    const Finding& finding() const { return m_findings[m_question].finding; }
    const Evidence& evidence() const { return m_evidence; }
    /// What is being waited for, or why there is no answer; empty if there is one.
    const QString& status() const { return m_findings[m_question].status; }
    bool isBusy() const;

    /// Lists the images of one of the finding's rows.
    void chooseRow(std::size_t row);
    /// Lists and selects these.
    void chooseImages(const QString& title, std::vector<ImageKey> keys);

    const std::shared_ptr<FindingCache>& cache() const { return m_cache; }

signals:
    void asked();
    /// A view that shows should call update().
    void outdated();
    void findingChanged();
    void statusChanged();
    void evidenceChanged();

private:
    /// All that an answer depends on.
    struct Grounds
    {
        int turn = 0;
        std::shared_ptr<const Analysis> analysis;
        Filter filter;
        MapColour colour = MapColour::Class;
        qint64 palette = 0;

        bool operator==(const Grounds&) const = default;
    };
    struct Kept
    {
        std::optional<Grounds> grounds;
        int turn = 0;
        Finding finding;
        QString status;
        /// One for each question, so that a map is still made while the user looks at something else.
        LatestTask search{LatestTask::Running::IsCancelled};
    };
    struct AllKept : std::array<Kept, static_cast<std::size_t>(Question::Map) + 1>
    {
        Kept& operator[](Question question) { return at(static_cast<std::size_t>(question)); }
        const Kept& operator[](Question question) const { return at(static_cast<std::size_t>(question)); }
    };

    Grounds groundsNow(const QPalette& palette) const;
    std::function<Finding(const Job&)> searchNow(const QPalette& palette) const;
    void setStatus(Question question, const QString& status);
    void forgetAll(bool streaming);
    void follow(const Lead& lead);
    void followListing();
    void followSelection();
    void setEvidence(const Evidence& evidence);

    Parts m_parts;
    std::shared_ptr<FindingCache> m_cache = std::make_shared<FindingCache>();
    Question m_question = Question::Similar;
    Likeness m_example;
    MapColour m_mapColour = MapColour::Class;
    Lead m_lead;
    bool m_leadIsNew = false;
    std::optional<std::size_t> m_evidencePlace;
    Evidence m_evidence;
    AllKept m_findings;
    LatestTask m_leading{LatestTask::Running::IsCancelled};
    LatestTask m_exhibiting{LatestTask::Running::IsCancelled};
};

} // namespace apn
