#include "core/project/reconcile.h"

#include <QFile>
#include <QHash>

namespace pupil {
namespace {

class Matcher {
public:
    Matcher(const Scan& known, const Scan& fresh)
        : m_known(known.images), m_fresh(fresh.images), m_ids(m_fresh.size(), -1), m_claimed(m_known.size()) {
    }

    /// Pairs the images that are still single and have the same key, in their order.
    void matchBy(const auto& keyOf, const std::function<bool(const ScannedImage&)>& isFree = {}) {
        if (!m_ids.contains(-1)) {
            return;
        }
        QMultiHash<decltype(keyOf(ScannedImage())), int> waiting; // take() gives the last one put in
        for (int id = static_cast<int>(m_known.size()) - 1; id >= 0; --id) {
            if (!m_claimed[id]) {
                waiting.insert(keyOf(m_known[id]), id);
            }
        }
        for (qsizetype i = 0; i < m_fresh.size(); ++i) {
            while (m_ids[i] < 0 && waiting.contains(keyOf(m_fresh[i]))) {
                if (const int id = waiting.take(keyOf(m_fresh[i])); !isFree || isFree(m_known[id])) {
                    m_ids[i] = id;
                    m_claimed[id] = true;
                }
            }
        }
    }

    [[nodiscard]] QList<ScannedImage> merged(bool complete) const {
        QList<ScannedImage> images = m_known;
        for (qsizetype id = 0; id < m_known.size(); ++id) {
            images[id].missing = images[id].missing || (complete && !m_claimed[id]);
        }
        for (qsizetype i = 0; i < m_fresh.size(); ++i) {
            (m_ids[i] < 0 ? images.emplace_back() : images[m_ids[i]]) = m_fresh[i];
        }
        return images;
    }

private:
    const QList<ScannedImage>& m_known;
    const QList<ScannedImage>& m_fresh;
    QList<int> m_ids; ///< Of each fresh image, or -1.
    QList<bool> m_claimed;
};

} // namespace

Scan reconcile(const Scan& known, const Scan& fresh) {
    // A scan that was cut short has not seen every file, so an image may still be where it was.
    const auto hasLeft = [&](const ScannedImage& image) {
        return fresh.complete || !QFile::exists(fresh.root + u'/' + image.path);
    };
    Matcher matcher(known, fresh);
    matcher.matchBy([](const ScannedImage& image) { return std::pair(image.hash, image.path); });
    matcher.matchBy(
        [](const ScannedImage& image) { return std::pair(image.hash, image.path.section(u'/', -1)); },
        hasLeft);
    matcher.matchBy([](const ScannedImage& image) { return image.hash; }, hasLeft);
    matcher.matchBy([](const ScannedImage& image) { return image.path + image.part; });
    return {.root = fresh.root,
            .images = matcher.merged(fresh.complete),
            .unreadable = fresh.unreadable,
            .complete = fresh.complete || known.complete,
            .annotations = fresh.annotations};
}

} // namespace pupil
