#pragma once

#include "core/base/job.h"

#include <QNetworkReply>

namespace apn {

/// A request for a file's exact bytes, which gives up after this long a silence.
QNetworkRequest fileRequest(const QUrl& url, std::chrono::seconds patience);

/// Runs this thread's events until the reply ends. Throws Cancelled if the job is stopped.
void await(QNetworkReply& reply, const Job& job);

int statusOf(const QNetworkReply& reply);

/// Throws Error, with a cause and no file, if the reply failed.
void requireSuccess(const QNetworkReply& reply);

} // namespace apn
