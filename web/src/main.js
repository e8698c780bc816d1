document.body.textContent = 'brickpong';
