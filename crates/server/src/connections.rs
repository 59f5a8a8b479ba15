//! Accepts connections, and closes those that say nothing.

use std::{pin::pin, time::Duration};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::net::TcpListener;

/// A connection is closed if the head of its next request has not come by then.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long requests in flight may take to finish after a signal.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn serve(mut listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    allow_all_open_files();
    let (in_flight, mut stop) = (GracefulShutdown::new(), pin!(stop));
    loop {
        // axum's way of accepting waits out a lack of file handles.
        let (stream, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_TIMEOUT)
            .serve_connection(
                TokioIo::new(stream),
                TowerToHyperService::new(router.clone()),
            );
        tokio::spawn(in_flight.watch(connection));
    }
    drop(listener);
    tracing::info!("stopping");
    let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, in_flight.shutdown()).await;
}

fn allow_all_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: maximum,
                maximum,
            },
        );
    }
}
