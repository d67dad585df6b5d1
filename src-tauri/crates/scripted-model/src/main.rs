//! Serves a scripted model for a test in another process. Prints its address, and ends when its input does.

use reins_scripted_model::{Model, Server};
use tokio::io;

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let server = Server::start_with_control(Model::default()).await?;
    println!("{}", server.url);
    io::copy(&mut io::stdin(), &mut io::sink()).await?;
    Ok(())
}
