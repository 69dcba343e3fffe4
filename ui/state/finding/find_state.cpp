#include "ui/state/finding/find_state.h"

#include "ui/state/browse/open_sets.h"

namespace apn {

FindState::FindState(Parts parts, QObject* parent)
    : QObject(parent)
    , m_parts(std::move(parts))
{
    for (Kept& kept : m_findings) {
        const auto question = static_cast<Question>(&kept - m_findings.data());
        connect(&kept.search, &LatestTask::progressed, this, [this, question](const Progress& progress) {
            setStatus(question, tr("%1: %2%")
                                    .arg(QString::fromStdString(progress.stage))
                                    .arg(100 * progress.done / std::max<std::int64_t>(progress.total, 1)));
        });
        connect(&kept.search, &LatestTask::failed, this, [this, question](const QString& problem) {
            m_findings[question].finding = {};
            setStatus(question, problem.first(1).toUpper() + problem.sliced(1));
            emit findingChanged();
        });
    }
    for (const LatestTask* task : {&m_leading, &m_exhibiting}) {
        connect(task, &LatestTask::failed, this,
                [this](const QString& problem) { setEvidence({.heading = problem}); });
    }
    connect(&m_parts.openSets, &OpenSets::scoresChanged, this,
            [this] { forgetAll(m_parts.openSets.isBusy()); });
    // Its ids may now stand for other images.
    connect(&m_parts.openSets, &OpenSets::setRead, this, [this] { forgetAll(false); });
    connect(&m_parts.openSets, &OpenSets::setsChanged, this, &FindState::outdated);
    connect(&m_parts.browse, &BrowseState::settled, this, &FindState::outdated);
    connect(&m_parts.browse, &BrowseState::listingChanged, this, &FindState::followListing);
    connect(&m_parts.selection, &Selection::changed, this, &FindState::followSelection);
}

bool FindState::isBusy() const
{
    return m_leading.isBusy() || m_exhibiting.isBusy() ||
           std::ranges::any_of(m_findings, [](const Kept& kept) { return kept.search.isBusy(); });
}

void FindState::ask(Question question)
{
    if (std::exchange(m_question, question) != question) {
        m_leading.cancel();
        follow(finding().lead.value_or(Lead()));
        emit findingChanged();
        emit statusChanged();
    } else if (const std::optional<Lead>& lead = finding().lead; lead && !m_parts.browse.shortlist()) {
        follow(*lead);
    }
    emit asked();
    emit outdated();
}

void FindState::askLikeInspected(const std::optional<PhotoRegion>& region)
{
    const Inspection& inspected = m_parts.inspector.current();
    m_example = {
        .path = inspected.path, .title = inspected.title, .photo = inspected.photo, .region = region};
    if (const std::optional<std::size_t> position = m_parts.selection.currentPosition()) {
        const RankedRow& entry = m_parts.browse.listing().at(*position);
        if (const OpenSet* set = m_parts.browse.setOf(entry);
            set != nullptr && set->source.pathOf(*entry.image) == inspected.path) {
            m_example.key = m_parts.browse.listing().keyAt(*position);
        }
    }
    ++m_findings[Question::Similar].turn;
    m_findings[Question::Similar].finding = {};
    ask(Question::Similar);
}

void FindState::setMapColour(MapColour colour)
{
    m_mapColour = colour;
    emit outdated();
}

void FindState::askAgain()
{
    ++m_findings[m_question].turn;
    emit outdated();
}

FindState::Grounds FindState::groundsNow(const QPalette& palette) const
{
    Grounds grounds{.turn = m_findings[m_question].turn};
    if (m_question >= Question::WeakSpots) {
        grounds.analysis = m_parts.browse.analysis();
    }
    if (m_question == Question::Similar || m_question == Question::Map) {
        grounds.filter = m_parts.browse.filter();
    }
    if (m_question == Question::Map) {
        grounds.colour = m_mapColour;
        grounds.palette = palette.color(QPalette::Base).rgb();
    }
    return grounds;
}

std::function<Finding(const Job&)> FindState::searchNow(const QPalette& palette) const
{
    const auto input = std::make_shared<const ScoredInput>(m_parts.browse.input());
    switch (m_question) {
    case Question::Similar:
        return [input, example = m_example, test = m_parts.browse.filterTest(true),
                sources = m_parts.sources()](const Job& job) {
            return findingLike(example, input, test(), *sources, job);
        };
    case Question::Duplicates:
        return [input](const Job& job) { return findingOfCopies(input, job); };
    case Question::Suspects:
        return [input, cache = m_cache](const Job& job) { return findingOfSuspects(input, *cache, job); };
    case Question::WeakSpots:
        return [input](const Job& job) { return findingOfFailures(input, job); };
    case Question::Confusion:
        return [input](const Job&) { return findingOfConfusion(input); };
    default:
        return [input, palette, colour = m_mapColour, test = m_parts.browse.filterTest(false),
                cache = m_cache](const Job& job) {
            return findingOfMap(input, test(), colour, palette, *cache, job);
        };
    }
}

void FindState::update(const QPalette& palette)
{
    Kept& kept = m_findings[m_question];
    const bool isQuick = m_question == Question::Similar || m_question == Question::Confusion;
    if (m_parts.openSets.sets().empty()) {
        setStatus(m_question, tr("Open a dataset or a run to search it."));
    } else if (m_parts.openSets.isBusy() && !isQuick) {
        setStatus(m_question, tr("This waits for the scoring. Pause that to search the images so far."));
    } else if (m_question == Question::Similar && m_example.photo.isNull()) {
        setStatus(m_question, tr("Choose an image and press Ctrl+K to list those that look like it. Or hold "
                                 "Shift and drag around a part of the photograph."));
    } else if (m_parts.browse.isSettled() && kept.grounds != groundsNow(palette) &&
               // A map that is being made goes on, and is then coloured again.
               (m_question != Question::Map || !kept.search.isBusy())) {
        kept.grounds = groundsNow(palette);
        setStatus(m_question, kept.finding.map || kept.finding.confusion ? QString() : tr("Searching…"));
        kept.search.start([this, question = m_question, search = searchNow(palette)](const Job& job) {
            return [this, question, found = search(job)] {
                m_findings[question].finding = found;
                setStatus(question, {});
                if (question == m_question && found.lead) {
                    follow(*found.lead);
                }
                emit findingChanged();
                emit outdated();
            };
        });
    }
}

void FindState::setStatus(Question question, const QString& status)
{
    if (std::exchange(m_findings[question].status, status) != status) {
        emit statusChanged();
    }
}

void FindState::forgetAll(bool streaming)
{
    // While scores stream in, the look-alikes and the matrix so far stay.
    for (Kept& kept : m_findings) {
        if (!streaming ||
            (&kept != &m_findings[Question::Similar] && &kept != &m_findings[Question::Confusion])) {
            kept.search.cancel();
            kept.grounds.reset();
            kept.finding = {};
        }
    }
    if (!streaming) {
        m_example = {};
        m_leading.cancel();
        follow({});
        m_cache->clear();
    }
    emit findingChanged();
}

void FindState::chooseRow(std::size_t row)
{
    if (finding().leadOfRow) {
        m_leading.start([this, row, leadOfRow = finding().leadOfRow](const Job& job) {
            return [this, lead = leadOfRow(row, job)] { follow(lead); };
        });
    }
}

void FindState::chooseImages(const QString& title, std::vector<ImageKey> keys)
{
    follow({.shortlist = std::make_shared<const Shortlist>(
                Shortlist{.title = title.toStdString(), .keys = std::move(keys)}),
            .selectsAll = true});
}

void FindState::follow(const Lead& lead)
{
    m_lead = lead;
    m_leadIsNew = lead.shortlist != nullptr;
    m_evidencePlace.reset();
    m_exhibiting.cancel();
    setEvidence({});
    m_parts.browse.setShortlist(lead.shortlist);
}

void FindState::followListing()
{
    const Listing& listing = m_parts.browse.listing();
    if (m_lead.shortlist && !m_parts.browse.shortlist()) { // the user has closed it
        follow({});
    } else if (listing.shortlist == m_lead.shortlist && std::exchange(m_leadIsNew, false) &&
               listing.size() > 0) {
        m_parts.selection.pick(listing.size() > 1 && listing.keyAt(0) == m_lead.passedOver ? 1 : 0);
        if (m_lead.selectsAll) {
            m_parts.selection.selectAll();
        }
        followSelection(); // which may have been there already
    }
}

void FindState::followSelection()
{
    const Listing& listing = m_parts.browse.listing();
    const std::optional<std::size_t> position = m_parts.selection.currentPosition();
    if (!m_lead.evidence || m_leadIsNew || listing.shortlist != m_lead.shortlist || !position ||
        m_evidencePlace == listing.places[*position]) {
        return;
    }
    m_evidencePlace = listing.places[*position];
    m_exhibiting.start([this, place = listing.places[*position], evidenceAt = m_lead.evidence](const Job&) {
        return [this, evidence = evidenceAt(place)] { setEvidence(evidence); };
    });
}

void FindState::setEvidence(const Evidence& evidence)
{
    if ((evidence.prototype || m_evidence.prototype) && !m_parts.openSets.isForeign()) {
        m_parts.heatmaps.selectAttribute(evidence.prototype);
    }
    m_evidence = evidence;
    emit evidenceChanged();
}

} // namespace apn
