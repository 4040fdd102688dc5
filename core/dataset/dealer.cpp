#include "core/dataset/dealer.h"

#include "core/jobs/parallel.h"

#include <QCryptographicHash>
#include <QSet>
#include <QtEndian>

#include <cmath>

namespace pupil {
namespace {

using Placed = Item::Placed;

bool isWaiting(const Item& item) {
    return item.placed == Placed::NotYet && item.isUsed();
}

/// The classes that the split keeps in proportion. Numbers are dealt as one.
std::span<const int> strataOf(const Dataset& dataset, const Item& item) {
    return dataset.isNumeric || !item.isUsed() ? std::span<const int>() : item.labels;
}

void joinCopies(Dataset& dataset, Partition& sets) {
    // A class that consists of copies of one picture has to be split somehow, or it could not be checked.
    QList<std::optional<ContentHash>> soleGroup(dataset.classes.size());
    QList<int> sizes(dataset.classes.size());
    for (const Item& item : std::as_const(dataset.items)) {
        for (const int label : strataOf(dataset, item)) {
            soleGroup[label] =
                soleGroup[label].value_or(item.copyGroup) == item.copyGroup ? item.copyGroup : 0;
            ++sizes[label];
        }
    }
    QSet<ContentHash> apart;
    QStringList names;
    for (qsizetype label = 0; label < sizes.size(); ++label) {
        if (const ContentHash group = soleGroup[label].value_or(0); group != 0 && sizes[label] > 2) {
            apart << group;
            names << dataset.classes[label].name;
        }
    }
    if (!names.isEmpty()) {
        dataset.splitWarnings << fill(tr("All pictures of these classes look like copies of one, so the "
                                         "accuracy on them says little: %1. Add different pictures."),
                                      quotedList(names));
    }
    QHash<ContentHash, int> first;
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (const ContentHash group = dataset.items.at(i).copyGroup; group != 0 && !apart.contains(group)) {
            sets.join(i, *first.tryInsert(group, i).iterator);
        }
    }
}

/// Returns the used members of each group.
QMap<QString, QList<int>> joinGroups(Dataset& dataset, Partition& sets, Job& job) {
    const bool hasPattern = !dataset.splitRule.groupPattern.isEmpty();
    const Grouper grouper(dataset.splitRule.groupPattern);
    QMap<QString, QList<int>> groups;
    QHash<QString, int> first;
    for (int i = 0; i < dataset.items.size(); ++i) {
        job.yield();
        const QString group = grouper.groupOf(dataset.items.at(i).path);
        for (const QString& name : {group, hasPattern ? clipOf(dataset.items.at(i).path) : QString()}) {
            if (!name.isEmpty()) {
                sets.join(i, *first.tryInsert(name, i).iterator);
            }
        }
        if (dataset.items.at(i).isUsed() && (hasPattern || !group.isEmpty())) {
            groups[group] << i;
        }
    }
    if (const QList<int> strays = groups.take({}); !strays.isEmpty()) {
        dataset.splitWarnings << fill(tr("Pictures in which the group regex finds no group, so that each is "
                                         "split on its own: %1, such as \"%2\"."),
                                      strays.size(), dataset.items.at(strays.first()).path);
    }
    return groups;
}

/// A picture that waits to be dealt. It is small, because these are visited in a random order.
struct Card {
    quint64 rank = 0;
    int set = 0;
    int item = 0;
    std::span<const int> classes;
};

/// Sorted so that each set lies together, at the rank of its first member.
std::vector<Card> shuffled(const Dataset& dataset, Partition& sets, Job& job) {
    std::vector<Card> cards;
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (isWaiting(dataset.items[i])) {
            cards.push_back({.set = sets.find(i), .item = i, .classes = strataOf(dataset, dataset.items[i])});
        }
    }
    const QByteArray seed = QByteArray::number(dataset.splitRule.seed) + ':';
    inParallel(std::ssize(cards), job, [&](qsizetype first, qsizetype end) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        for (Card& card : std::span(cards).subspan(first, end - first)) {
            hash.reset();
            hash.addData(seed);
            // macOS spells accented names in decomposed form.
            hash.addData(dataset.items[card.item].path.normalized(QString::NormalizationForm_C).toUtf8());
            card.rank = qFromBigEndian<quint64>(hash.resultView().constData());
        }
    });
    std::vector<quint64> ranks(dataset.items.size(), std::numeric_limits<quint64>::max());
    for (const Card& card : cards) {
        ranks[card.set] = std::min(ranks[card.set], card.rank);
    }
    for (Card& card : cards) {
        card.rank = ranks[card.set];
    }
    std::ranges::sort(cards, {}, &Card::rank);
    return cards;
}

/// How far each class is from its share. Pictures with none of the classes count as one more class.
class Quotas {
public:
    explicit Quotas(const Dataset& dataset)
        : m_quotas(dataset.classes.size() + 1), m_noClass{static_cast<int>(dataset.classes.size())} {
        for (const Item& item : dataset.items) {
            if (item.isUsed() && item.split != Split::Test) {
                for (const int label : orNoClass(strataOf(dataset, item))) {
                    ++m_quotas[label].size;
                    m_quotas[label].held += item.split == Split::Valid ? 1 : 0;
                }
            }
        }
        const double share = dataset.splitRule.validShare;
        for (Quota& quota : m_quotas) {
            if (quota.size > 1 && share > 0) {
                quota.wanted =
                    std::clamp(static_cast<int>(std::lround(share * quota.size)), 1, quota.size - 1);
            }
        }
    }

    /// Takes the pictures for validation if that brings the classes nearer to their shares or, as a
    /// `lastResort`, gives one its first. It never takes a class's last training picture.
    bool take(std::span<const Card> hand, bool lastResort) {
        m_touched.clear();
        for (const Card& card : hand) {
            for (const int label : orNoClass(card.classes)) {
                if (m_quotas[label].offered++ == 0) {
                    m_touched.push_back(label);
                }
            }
        }
        int gain = 0;
        bool first = false;
        bool allowed = true;
        for (const int label : m_touched) {
            const auto& [size, held, wanted, offered] = m_quotas[label];
            gain += std::abs(wanted - held) - std::abs(wanted - held - offered);
            first = first || (held == 0 && wanted > 0);
            allowed = allowed && held + offered < size;
        }
        const bool taken = allowed && (lastResort ? first : gain > 0);
        for (const int label : m_touched) {
            m_quotas[label].held += taken ? m_quotas[label].offered : 0;
            m_quotas[label].offered = 0;
        }
        return taken;
    }

private:
    struct Quota {
        int size = 0;
        int held = 0;
        int wanted = 0;
        int offered = 0;
    };

    [[nodiscard]] std::span<const int> orNoClass(std::span<const int> classes) const {
        return classes.empty() ? m_noClass : classes;
    }

    std::vector<Quota> m_quotas;
    std::array<int, 1> m_noClass;
    std::vector<int> m_touched;
};

void followPlacedMembers(QList<Item>& items, Partition& sets) {
    std::vector<std::optional<Split>> sides(items.size());
    for (int i = 0; i < items.size(); ++i) {
        if (items[i].placed == Placed::Randomly || items[i].placed == Placed::ByHand) {
            sides[sets.find(i)] = items[i].split;
        }
    }
    for (int i = 0; i < items.size(); ++i) {
        if (const auto side = sides[sets.find(i)]; side && isWaiting(items[i])) {
            items[i].split = *side;
            items[i].placed = Placed::Randomly;
        }
    }
}

void dealTheRest(Dataset& dataset, Partition& sets, Job& job) {
    const std::vector<Card> cards = shuffled(dataset, sets, job);
    Quotas quotas(dataset);
    std::vector<bool> taken(dataset.items.size());
    for (const bool lastResort : {false, true}) {
        for (auto first = cards.begin(), end = first; first != cards.end(); first = end) {
            end = std::find_if(first, cards.end(), [&](const Card& card) { return card.set != first->set; });
            taken[first->set] = taken[first->set] || quotas.take({first, end}, lastResort);
        }
    }
    for (int i = 0; Item& item : dataset.items) {
        if (const int set = sets.find(i++); isWaiting(item)) {
            item.split = taken[set] ? Split::Valid : Split::Train;
            item.placed = Placed::Randomly;
        }
    }
}

} // namespace

QString frameName(quint64 clip, qint64 frame) {
    return fill("clip-%1_%2.png", QString::number(clip >> 16, 16).rightJustified(12, u'0'),
                toText(frame).rightJustified(6, u'0'));
}

QString clipOf(const QString& path) {
    static const QRegularExpression frame(R"((?:^|/)(clip-[0-9a-f]{12})_\d+[^/]*$)");
    return path.contains(u"clip-") ? frame.match(path).captured(1) : QString();
}

Grouper::Grouper(const QString& pattern) {
    if (!pattern.isEmpty()) {
        const bool bare = QRegularExpression(pattern).captureCount() == 0;
        m_inPath.emplace(
            LabelRule{.kind = LabelRule::Kind::PathRegex, .pattern = bare ? u'(' + pattern + u')' : pattern});
    }
}

QString Grouper::groupOf(const QString& path) const {
    QString group = m_inPath ? m_inPath->label(path) : QString();
    group = m_inPath && group.isEmpty() ? m_inPath->label(path.section(u'/', -1)) : group;
    return group.isEmpty() ? clipOf(path) : group;
}

Partition inseparables(Dataset dataset, Job& job) {
    Partition sets(dataset.items.size());
    joinCopies(dataset, sets);
    joinGroups(dataset, sets, job);
    return sets;
}

void deal(Dataset& dataset, Job& job) {
    Partition sets(dataset.items.size());
    joinCopies(dataset, sets);
    const auto groups = joinGroups(dataset, sets, job);
    followPlacedMembers(dataset.items, sets);
    dealTheRest(dataset, sets, job);

    QStringList torn;
    const auto splitOf = [&](int i) { return dataset.items.at(i).split; };
    for (const auto& [name, members] : groups.asKeyValueRange()) {
        if (std::ranges::adjacent_find(members, std::not_equal_to(), splitOf) != members.end()) {
            torn << name;
        }
    }
    if (!torn.isEmpty()) {
        dataset.splitWarnings << fill(tr("Groups that folders or your own moves put on both sides of the "
                                         "split: %1. Split by percentage, or move each group whole."),
                                      quotedList(torn));
    }
}

} // namespace pupil
